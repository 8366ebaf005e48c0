#include "mini.h"

int fputs(const char *s, FILE *stream)
{
    size_t length = strlen(s);
    return __mini_write(stream, s, length) == length ? 1 : EOF;
}
