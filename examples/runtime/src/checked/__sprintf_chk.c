#include "mini.h"

int __sprintf_chk(char *buffer, int flag, size_t room, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int count = __vsprintf_chk(buffer, flag, room, format, args);
    va_end(args);
    return count;
}
