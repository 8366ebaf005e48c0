#include "mini.h"

int vsprintf(char *buffer, const char *format, va_list args)
{
    return vsnprintf(buffer, SIZE_MAX, format, args);
}
