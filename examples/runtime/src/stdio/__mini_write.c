#include "mini.h"

/* Writes until all is written or the kernel refuses, and says how much went. */
size_t __mini_write(FILE *stream, const void *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        long n = system_call(SYS_write, stream->fd, (long)bytes + done, size - done);
        if (n <= 0)
            break;
        done += n;
    }
    return done;
}
