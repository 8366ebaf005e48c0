#include "mini.h"

int strcmp(const char *a, const char *b)
{
    return strncmp(a, b, SIZE_MAX);
}
