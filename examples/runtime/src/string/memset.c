#include "mini.h"

void *memset(void *to, int c, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = c;
    return to;
}
