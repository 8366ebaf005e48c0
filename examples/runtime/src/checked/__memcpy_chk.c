#include "mini.h"

void *__memcpy_chk(void *to, const void *from, size_t size, size_t room)
{
    if (size > room)
        __chk_fail();
    return memcpy(to, from, size);
}
