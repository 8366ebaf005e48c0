#include "mini.h"

int vsnprintf(char *buffer, size_t size, const char *format, va_list args)
{
    struct sink out = {.buffer = buffer, .size = size ? size - 1 : 0};
    __mini_format(&out, format, args);
    if (size)
        buffer[out.used] = 0;
    return out.failed ? EOF : out.count;
}
