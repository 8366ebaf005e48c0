#include "mini.h"

int printf(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int count = vfprintf(stdout, format, args);
    va_end(args);
    return count;
}
