#include "mini.h"

char *__stpcpy_chk(char *to, const char *from, size_t room)
{
    if (strlen(from) >= room)
        __chk_fail();
    return stpcpy(to, from);
}
