#include "mini.h"

void __mini_format_integer(struct sink *out, struct directive d, uint64_t value, int negative)
{
    char c = d.conversion, prefix[4] = "", *p = prefix;
    unsigned base = c == 'o' ? 8 : c == 'b' ? 2 : c == 'x' || c == 'X' || c == 'p' ? 16 : 10;
    if (negative || (d.plus && (c == 'd' || c == 'i' || c == 'p')))
        *p++ = negative ? '-' : d.plus;
    if (value && (c == 'p' || (d.alternate && (base == 16 || base == 2)))) {
        *p++ = '0';
        *p++ = c == 'p' ? 'x' : c;
    }

    char digits[64];
    int length = 0;
    for (; value; value /= base)
        digits[length++] = (c == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];

    /* The precision is the least number of digits, and overrides the 0 flag. */
    int zeros = (d.precision < 0 ? 1 : d.precision) - length;
    if (zeros < 1)
        zeros = d.alternate && c == 'o';
    if (d.precision >= 0)
        d.zero = 0;

    int after = __mini_open_field(out, &d, prefix, zeros + length);
    __mini_put(out, '0', zeros);
    while (length)
        __mini_put(out, digits[--length], 1);
    __mini_put(out, ' ', after);
}
