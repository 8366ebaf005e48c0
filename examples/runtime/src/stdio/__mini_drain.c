#include "mini.h"

void __mini_drain(struct sink *out)
{
    if (__mini_write(out->stream, out->buffer, out->used) < out->used)
        out->failed = 1;
    out->used = 0;
}
