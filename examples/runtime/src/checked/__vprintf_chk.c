#include "mini.h"

int __vprintf_chk(int flag, const char *format, va_list args)
{
    return vfprintf(stdout, format, args);
}
