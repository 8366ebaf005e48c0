#include "mini.h"

/* clang calls this for a memcmp that is only compared with zero. */
int bcmp(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size);
}
