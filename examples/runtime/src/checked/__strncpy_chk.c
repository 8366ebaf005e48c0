#include "mini.h"

char *__strncpy_chk(char *to, const char *from, size_t size, size_t room)
{
    if (size > room)
        __chk_fail();
    return strncpy(to, from, size);
}
