#include "mini.h"

int __snprintf_chk(char *buffer, size_t size, int flag, size_t room, const char *format, ...)
{
    if (size > room)
        __chk_fail();
    va_list args;
    va_start(args, format);
    int count = vsnprintf(buffer, size, format, args);
    va_end(args);
    return count;
}
