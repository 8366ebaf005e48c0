#include "mini.h"

/* n = n * factor + carry */
static void multiply(struct decimal *n, unsigned factor, unsigned carry)
{
    for (int i = 0; i < n->length || carry; i++) {
        if (i == n->length)
            n->digit[n->length++] = 0;
        carry += n->digit[i] * factor;
        n->digit[i] = carry % 10;
        carry /= 10;
    }
}

/* Gives every digit of mantissa * 2^exponent. Halving is multiplying by 5 and moving the point. */
void __mini_to_decimal(struct decimal *n, uint64_t mantissa, int exponent)
{
    n->length = n->scale = 0;
    if (!mantissa)
        return;
    for (int shift = 48; shift >= 0; shift -= 16)
        multiply(n, 1 << 16, mantissa >> shift & 0xffff);

    unsigned base = 2;
    if (exponent < 0) {
        n->scale = exponent;
        exponent = -exponent;
        base = 5;
    }
    while (exponent) {
        unsigned factor = 1;
        for (; exponent && factor < 1 << 24; exponent--)
            factor *= base;
        multiply(n, factor, 0);
    }
}
