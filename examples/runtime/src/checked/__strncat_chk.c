#include "mini.h"

char *__strncat_chk(char *to, const char *from, size_t limit, size_t room)
{
    if (strlen(to) + strnlen(from, limit) >= room)
        __chk_fail();
    return strncat(to, from, limit);
}
