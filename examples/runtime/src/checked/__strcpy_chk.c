#include "mini.h"

char *__strcpy_chk(char *to, const char *from, size_t room)
{
    if (strlen(from) >= room)
        __chk_fail();
    stpcpy(to, from);
    return to;
}
