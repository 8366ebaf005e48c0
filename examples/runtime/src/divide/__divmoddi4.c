#include "mini.h"

/* C rounds a quotient toward zero, so the remainder has the dividend's sign. */
int64_t __divmoddi4(int64_t a, int64_t b, int64_t *remainder)
{
    uint64_t rest;
    uint64_t quotient = __udivmoddi4(a < 0 ? -(uint64_t)a : (uint64_t)a, b < 0 ? -(uint64_t)b : (uint64_t)b, &rest);
    if (remainder)
        *remainder = a < 0 ? -rest : rest;
    return (a < 0) != (b < 0) ? -quotient : quotient;
}
