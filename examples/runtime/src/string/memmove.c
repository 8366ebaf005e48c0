#include "mini.h"

void *memmove(void *to, const void *from, size_t size)
{
    char *t = to;
    const char *f = from;
    if (t < f)
        while (size--)
            *t++ = *f++;
    else /* backwards, so that overlapping bytes are read before they are written */
        while (size--)
            t[size] = f[size];
    return to;
}
