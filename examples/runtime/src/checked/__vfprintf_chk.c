#include "mini.h"

int __vfprintf_chk(FILE *stream, int flag, const char *format, va_list args)
{
    return vfprintf(stream, format, args);
}
