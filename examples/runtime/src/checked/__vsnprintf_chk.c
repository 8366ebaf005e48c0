#include "mini.h"

int __vsnprintf_chk(char *buffer, size_t size, int flag, size_t room, const char *format, va_list args)
{
    if (size > room)
        __chk_fail();
    return vsnprintf(buffer, size, format, args);
}
