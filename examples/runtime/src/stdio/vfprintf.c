#include "mini.h"

int vfprintf(FILE *stream, const char *format, va_list args)
{
    char buffer[256];
    struct sink out = {.buffer = buffer, .size = sizeof buffer, .stream = stream};
    __mini_format(&out, format, args);
    __mini_drain(&out);
    return out.failed ? EOF : out.count;
}
