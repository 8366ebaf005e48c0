#include "mini.h"

void *__memmove_chk(void *to, const void *from, size_t size, size_t room)
{
    if (size > room)
        __chk_fail();
    return memmove(to, from, size);
}
