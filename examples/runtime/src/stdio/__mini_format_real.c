#include "mini.h"

static int digit_at(const struct decimal *n, int power)
{
    int i = power - n->scale;
    return i >= 0 && i < n->length ? n->digit[i] : 0;
}

/* The power of ten of the first digit. */
static int leading_power(const struct decimal *n)
{
    return n->length ? n->length - 1 + n->scale : 0;
}

/* Rounds to a multiple of 10^power; a tie goes to the even digit. Lower digits are left stale. */
static void round_at(struct decimal *n, int power)
{
    int next = digit_at(n, power - 1), breaks_tie = digit_at(n, power) & 1;
    for (int p = n->scale; p < power - 1; p++)
        breaks_tie |= digit_at(n, p);
    if (next < 5 || (next == 5 && !breaks_tie))
        return;
    int i = power - n->scale;
    while (i < n->length && n->digit[i] == 9)
        n->digit[i++] = 0;
    if (i == n->length)
        n->digit[n->length++] = 0;
    n->digit[i]++;
}

/* Writes an exponent such as e+05 backwards into text, and gives its length. */
static int spell_exponent(char *text, char letter, int exponent, int least_digits)
{
    int length = 0;
    for (int rest = exponent < 0 ? -exponent : exponent; rest || length < least_digits; rest /= 10)
        text[length++] = '0' + rest % 10;
    text[length++] = exponent < 0 ? '-' : '+';
    text[length++] = letter;
    return length;
}

/* Prints the digits from 10^first, the point after 10^unit, d->precision more, and the exponent. */
static void put_digits(struct sink *out, const struct directive *d, const char *prefix,
                       const struct decimal *n, int first, int unit, const char *exponent, int exponent_length)
{
    const char *symbols = d->conversion == 'A' ? "0123456789ABCDEF" : "0123456789abcdef";
    int point = d->precision > 0 || d->alternate;
    int after = __mini_open_field(out, d, prefix, first - unit + 1 + point + d->precision + exponent_length);
    for (int power = first; power >= unit - d->precision; power--) {
        __mini_put(out, symbols[digit_at(n, power)], 1);
        __mini_put(out, '.', point && power == unit);
    }
    while (exponent_length)
        __mini_put(out, exponent[--exponent_length], 1);
    __mini_put(out, ' ', after);
}

/* For %a: fills n with hexadecimal digits, rounded, and gives the power of two. */
static int to_hexadecimal(struct decimal *n, struct real x, int *precision)
{
    int places = x.fraction_bits / 4, exponent = x.mantissa ? x.exponent + x.fraction_bits : 0;
    if (*precision < 0) {
        for (; places && !(x.mantissa & 15); places--)
            x.mantissa >>= 4;
        *precision = places;
    } else if (*precision < places) {
        int dropped = 4 * (places - *precision);
        uint64_t half = 1ULL << (dropped - 1), rest = x.mantissa & (2 * half - 1);
        x.mantissa >>= dropped;
        x.mantissa += rest > half || (rest == half && x.mantissa & 1);
        places = *precision;
        if (x.mantissa >> 4 * places > 15) {
            x.mantissa >>= 4;
            exponent += 4;
        }
    }
    n->scale = -places;
    for (n->length = 0; x.mantissa; x.mantissa >>= 4)
        n->digit[n->length++] = x.mantissa & 15;
    return exponent;
}

void __mini_format_real(struct sink *out, struct directive d, struct real x)
{
    int upper = d.conversion < 'a';
    char style = d.conversion | 0x20, prefix[4] = {x.negative ? '-' : d.plus}, exponent[12];
    struct decimal n;

    if (x.kind != FINITE) {
        const char *name = x.kind == INFINITE ? "infINF" : "nanNAN";
        d.zero = 0;
        int after = __mini_open_field(out, &d, prefix, 3);
        for (int i = 0; i < 3; i++)
            __mini_put(out, name[3 * upper + i], 1);
        __mini_put(out, ' ', after);
        return;
    }
    if (style == 'a') {
        char *p = prefix + (prefix[0] != 0);
        p[0] = '0';
        p[1] = upper ? 'X' : 'x';
        int power = to_hexadecimal(&n, x, &d.precision);
        put_digits(out, &d, prefix, &n, 0, 0, exponent, spell_exponent(exponent, upper ? 'P' : 'p', power, 1));
        return;
    }

    __mini_to_decimal(&n, x.mantissa, x.exponent);
    if (d.precision < 0)
        d.precision = 6;
    if (style == 'g' && d.precision > 0)
        d.precision--; /* %g counts the first digit too */
    round_at(&n, (style == 'f' ? 0 : leading_power(&n)) - d.precision);

    int first = leading_power(&n);
    int plain = style == 'f' || (style == 'g' && first >= -4 && first <= d.precision);
    int unit = plain ? 0 : first;
    if (style == 'g') {
        d.precision -= first - unit;
        while (!d.alternate && d.precision > 0 && !digit_at(&n, unit - d.precision))
            d.precision--;
    }
    put_digits(out, &d, prefix, &n, first > unit ? first : unit, unit, exponent,
               plain ? 0 : spell_exponent(exponent, upper ? 'E' : 'e', first, 2));
}
