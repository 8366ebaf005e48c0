#include "mini.h"

int sprintf(char *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int count = vsnprintf(buffer, SIZE_MAX, format, args);
    va_end(args);
    return count;
}
