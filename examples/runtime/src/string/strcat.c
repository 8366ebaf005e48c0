#include "mini.h"

char *strcat(char *to, const char *from)
{
    return strncat(to, from, SIZE_MAX);
}
