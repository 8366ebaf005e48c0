#include "mini.h"

char *strcpy(char *to, const char *from)
{
    stpcpy(to, from);
    return to;
}
