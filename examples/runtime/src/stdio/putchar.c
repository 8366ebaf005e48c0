#include "mini.h"

int putchar(int c)
{
    return fputc(c, stdout);
}
