#include "mini.h"

int64_t __moddi3(int64_t a, int64_t b)
{
    int64_t remainder;
    __divmoddi4(a, b, &remainder);
    return remainder;
}
