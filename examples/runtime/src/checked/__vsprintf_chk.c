#include "mini.h"

int __vsprintf_chk(char *buffer, int flag, size_t room, const char *format, va_list args)
{
    int count = vsnprintf(buffer, room, format, args);
    if (count >= 0 && (size_t)count >= room)
        __chk_fail();
    return count;
}
