#include "mini.h"

static struct real from_double(double value)
{
    union { double value; uint64_t bits; } u = {value};
    int biased = u.bits >> 52 & 0x7ff;
    struct real x = {FINITE, u.bits >> 63, (biased ? biased : 1) - 1075, u.bits << 12 >> 12, 52};
    if (biased == 0x7ff)
        x.kind = x.mantissa ? NOT_A_NUMBER : INFINITE;
    else if (biased)
        x.mantissa |= 1ULL << 52; /* the leading 1 is not stored */
    return x;
}

static struct real from_long_double(long double value)
{
    union { long double value; struct { uint64_t mantissa; uint16_t top; }; } u = {value};
    int biased = u.top & 0x7fff;
    struct real x = {FINITE, u.top >> 15, (biased ? biased : 1) - 16446, u.mantissa, 60};
    if (biased == 0x7fff)
        x.kind = x.mantissa << 1 ? NOT_A_NUMBER : INFINITE;
    return x;
}

/* Reads a width or precision: digits, or * for the next argument. */
static int read_count(const char **format, va_list *args)
{
    if (**format == '*') {
        ++*format;
        return va_arg(*args, int);
    }
    int count = 0;
    while (**format >= '0' && **format <= '9')
        count = count * 10 + *(*format)++ - '0';
    return count;
}

/* Reads what follows a % up to the conversion letter, and gives an integer argument's size. */
static size_t read_directive(const char **format, va_list *args, struct directive *d)
{
    const char *f = *format;
    for (;; f++) {
        if (*f == '-')
            d->left = 1;
        else if (*f == '0')
            d->zero = 1;
        else if (*f == '#')
            d->alternate = 1;
        else if (*f == '+' || *f == ' ')
            d->plus = d->plus == '+' ? '+' : *f;
        else if (*f != '\'') /* the C locale groups no digits */
            break;
    }
    if ((d->width = read_count(&f, args)) < 0) {
        d->left = 1;
        d->width = -d->width;
    }
    d->precision = -1;
    if (*f == '.') {
        f++;
        d->precision = read_count(&f, args);
    }

    size_t size = sizeof(int);
    for (;; f++) {
        if (*f == 'h')
            size /= 2;
        else if (*f == 'L' || (*f == 'l' && f[-1] == 'l'))
            size = sizeof(long double); /* for an integer, long long */
        else if (*f == 'j')
            size = sizeof(intmax_t);
        else if (*f == 'l' || *f == 'z' || *f == 't')
            size = sizeof(long);
        else
            break;
    }
    d->conversion = *f;
    *format = f;
    return size;
}

static void put_text(struct sink *out, struct directive d, const char *text, int length)
{
    d.zero = 0;
    int after = __mini_open_field(out, &d, "", length);
    for (int i = 0; i < length; i++)
        __mini_put(out, text[i], 1);
    __mini_put(out, ' ', after);
}

static void put_integer(struct sink *out, struct directive d, size_t size, va_list *args)
{
    uint64_t value = size >= 8 ? va_arg(*args, uint64_t) : va_arg(*args, unsigned);
    int unused = size >= 8 ? 0 : 64 - 8 * size;
    int64_t as_signed = (int64_t)(value << unused) >> unused;
    if ((d.conversion == 'd' || d.conversion == 'i') && as_signed < 0)
        __mini_format_integer(out, d, -(uint64_t)as_signed, 1);
    else
        __mini_format_integer(out, d, value << unused >> unused, 0);
}

/* The body of every printf. It prints what glibc prints, but has no wide characters, %m or %1$d. */
void __mini_format(struct sink *out, const char *format, va_list given)
{
    va_list args;
    va_copy(args, given);
    for (; *format && !out->failed; format++) {
        if (*format != '%') {
            __mini_put(out, *format, 1);
            continue;
        }
        const char *start = format++;
        struct directive d = {0};
        size_t size = read_directive(&format, &args, &d);
        char *pointer, c;
        switch (d.conversion) {
        case 'd': case 'i': case 'u': case 'o': case 'x': case 'X': case 'b':
            put_integer(out, d, size, &args);
            break;
        case 'f': case 'F': case 'e': case 'E': case 'g': case 'G': case 'a': case 'A':
            __mini_format_real(out, d, size == sizeof(long double) ? from_long_double(va_arg(args, long double))
                                                                   : from_double(va_arg(args, double)));
            break;
        case 'c':
            c = va_arg(args, int);
            put_text(out, d, &c, 1);
            break;
        case 's':
            if (!(pointer = va_arg(args, char *)))
                pointer = d.precision < 0 || d.precision >= 6 ? "(null)" : "";
            put_text(out, d, pointer, strnlen(pointer, d.precision < 0 ? SIZE_MAX : (size_t)d.precision));
            break;
        case 'p':
            if ((pointer = va_arg(args, char *)))
                __mini_format_integer(out, d, (uintptr_t)pointer, 0);
            else
                put_text(out, d, "(nil)", 5);
            break;
        case 'n':
            pointer = va_arg(args, char *);
            for (size_t i = 0; i < size && i < 8; i++)
                pointer[i] = (uint64_t)out->count >> 8 * i;
            break;
        case '%':
            __mini_put(out, '%', 1);
            break;
        case 0: /* the format ends inside a directive */
            out->failed = 1;
            break;
        default: /* an unknown directive is printed as it stands */
            while (start <= format)
                __mini_put(out, *start++, 1);
        }
    }
    va_end(args);
}
