#include "mini.h"

char *__strcat_chk(char *to, const char *from, size_t room)
{
    if (strlen(to) + strlen(from) >= room)
        __chk_fail();
    return strncat(to, from, SIZE_MAX);
}
