#include "mini.h"

int fputc(int c, FILE *stream)
{
    unsigned char byte = c;
    return __mini_write(stream, &byte, 1) ? byte : EOF;
}
