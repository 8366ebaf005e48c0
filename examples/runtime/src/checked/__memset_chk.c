#include "mini.h"

void *__memset_chk(void *to, int c, size_t size, size_t room)
{
    if (size > room)
        __chk_fail();
    return memset(to, c, size);
}
