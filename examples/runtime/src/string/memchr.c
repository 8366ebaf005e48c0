#include "mini.h"

void *memchr(const void *bytes, int c, size_t size)
{
    for (const char *p = bytes; size--; p++)
        if (*p == (char)c)
            return (void *)p;
    return NULL;
}
