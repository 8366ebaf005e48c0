#include "mini.h"

/* Long division, one bit at a time. */
uint64_t __udivmoddi4(uint64_t a, uint64_t b, uint64_t *remainder)
{
    if (b == 0)
        __asm__ volatile("div %0" : : "c"(0) : "eax", "edx"); /* the same fault as an int's */
    uint64_t rest = 0;
    for (int i = 0; i < 64; i++) {
        rest = rest << 1 | a >> 63;
        a <<= 1; /* the quotient grows at a's low end as the dividend leaves its high end */
        if (rest >= b) {
            rest -= b;
            a |= 1;
        }
    }
    if (remainder)
        *remainder = rest;
    return a;
}
