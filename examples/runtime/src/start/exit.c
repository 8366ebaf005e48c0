#include "mini.h"

/* The linker marks the ends of the list of destructors. They run last to first. */
extern hook __fini_array_start[], __fini_array_end[];

void exit(int status)
{
    static size_t done; /* a destructor may itself call exit */
    size_t count = __fini_array_end - __fini_array_start;
    while (done < count)
        __fini_array_start[count - ++done]();
    _exit(status);
}
