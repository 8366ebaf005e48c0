#include "mini.h"

size_t fwrite(const void *items, size_t size, size_t count, FILE *stream)
{
    return size ? __mini_write(stream, items, size * count) / size : 0;
}
