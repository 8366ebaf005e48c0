#include "mini.h"

void __mini_put(struct sink *out, char c, int times)
{
    for (; times > 0; times--, out->count++) {
        if (out->used == out->size && out->stream)
            __mini_drain(out);
        if (out->used < out->size)
            out->buffer[out->used++] = c;
    }
}
