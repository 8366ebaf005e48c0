#include "mini.h"

int fprintf(FILE *stream, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int count = vfprintf(stream, format, args);
    va_end(args);
    return count;
}
