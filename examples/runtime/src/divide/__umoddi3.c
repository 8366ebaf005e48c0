#include "mini.h"

uint64_t __umoddi3(uint64_t a, uint64_t b)
{
    uint64_t remainder;
    __udivmoddi4(a, b, &remainder);
    return remainder;
}
