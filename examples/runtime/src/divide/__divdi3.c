#include "mini.h"

int64_t __divdi3(int64_t a, int64_t b)
{
    return __divmoddi4(a, b, NULL);
}
