#include "mini.h"

char *strncpy(char *to, const char *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        to[i] = *from ? *from++ : 0;
    return to;
}
