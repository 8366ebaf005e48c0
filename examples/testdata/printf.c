/* Prints each conversion with many flags, widths, precisions and values. */
#include <float.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>

#define COUNT(array) (sizeof array / sizeof *array)
#define EACH(i, array) for (size_t i = 0; i < COUNT(array); i++)
#define SHOW(...) printf("| %d\n", printf(__VA_ARGS__))

static const char *flags[] = {"", "-", "+", " ", "#", "0", "+0", "-#", "#0", "- 0"};
static const char *sizes[] = {"", "1", "12", ".", ".1", ".3", "12.5", "30.17"};
static const long long integers[] = {0, 1, -1, 8, 255, -129, 70000, INT_MIN, LLONG_MAX, LLONG_MIN};
/* No value rounds from %g's plain form up into its exponent form: there glibc drops the zeros that # keeps. */
static const double reals[] = {0.0, -0.0, 0.5, 1.5, 2.5, 0.1, -9.9995, 9999999.95, 1e-5, 0.0001, 123456789.0,
                               1e21, 0x1.fffp0, __builtin_inf(), -__builtin_inf(), __builtin_nan("")};
static const char *strings[] = {"", "a", "linker", "a rather longer string", NULL};

static uint64_t next_random(void)
{
    static uint64_t state = 7;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state ^ state >> 29;
}

static const char *directive(size_t flag, size_t size, const char *length, char conversion)
{
    static char text[32];
    sprintf(text, "%%%s%s%s%c", flags[flag], sizes[size], length, conversion);
    printf("%s ", text);
    return text;
}

int main(void)
{
    EACH(f, flags) EACH(s, sizes) {
        for (const char *c = "diuoxXb"; *c; c++)
            EACH(i, integers) {
                SHOW(directive(f, s, "", *c), (int)integers[i]);
                SHOW(directive(f, s, "ll", *c), integers[i]);
            }
        for (const char *c = "fFeEgGaA"; *c; c++)
            EACH(i, reals) {
                SHOW(directive(f, s, "", *c), reals[i]);
                SHOW(directive(f, s, "L", *c), (long double)reals[i]);
            }
        EACH(i, strings) SHOW(directive(f, s, "", 's'), strings[i]);
        SHOW(directive(f, s, "", 'c'), 'x');
        SHOW(directive(f, s, "", 'p'), (void *)0);
        SHOW(directive(f, s, "", 'p'), (void *)0x4004d0);
    }
    EACH(i, integers) {
        long long n = integers[i];
        SHOW("%hhd %hhu %hd %hx %ld %lu %zu %td %jd", (int)n, (int)n, (int)n, (int)n, (long)n, (long)n, (size_t)n, (long)n, n);
    }
    for (int i = 0; i < 300; i++) {
        union { uint64_t bits; double value; } x = {next_random()};
        SHOW("%f %.20e %g %.17g %a %.4a %lf", x.value, x.value, x.value, x.value, x.value, x.value, x.value);
    }
    SHOW("%f %.1100f %a %g", DBL_MAX, DBL_TRUE_MIN, DBL_TRUE_MIN, DBL_MIN);
    SHOW("%Lf %Le %.30Le %La %La", LDBL_MAX, LDBL_TRUE_MIN, LDBL_MIN * 1.9L, LDBL_TRUE_MIN, 1 / 3.0L);
    SHOW("%*d|%*d|%.*f|%.*f|100%%|%y", 6, 1, -6, 2, 2, 3.14159, -1, 3.14159);

    char small[6];
    int before;
    SHOW("%d %s", snprintf(small, sizeof small, "%d", 123456789), small);
    SHOW("%d", snprintf(NULL, 0, "%500s", "x"));
    SHOW("abc%ndef", &before);
    SHOW("%d", before);
    return 0;
}
