#include "mini.h"

int puts(const char *s)
{
    size_t length = strlen(s);
    if (__mini_write(stdout, s, length) < length || !__mini_write(stdout, "\n", 1))
        return EOF;
    return length + 1;
}
