#include "mini.h"

/* Like strcpy, but gives the end of the copy. gcc calls it for a strcpy followed by a strcat. */
char *stpcpy(char *to, const char *from)
{
    while ((*to = *from++))
        to++;
    return to;
}
