#include "mini.h"

/* Starts a field whose text is prefix (a sign, 0x) and then length more characters. Gives the
   number of spaces that must follow them. */
int __mini_open_field(struct sink *out, const struct directive *d, const char *prefix, int length)
{
    int padding = d->width - (int)strlen(prefix) - length;
    if (!d->left && !d->zero)
        __mini_put(out, ' ', padding);
    while (*prefix)
        __mini_put(out, *prefix++, 1);
    if (!d->left && d->zero)
        __mini_put(out, '0', padding);
    return d->left ? padding : 0;
}
