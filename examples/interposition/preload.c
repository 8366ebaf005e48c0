/* Run time: a preloaded library is searched before the C library, so its rand wins. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

int rand(void)
{
    int (*next)(void) = dlsym(RTLD_NEXT, "rand");
    int value = next();
    printf("run time: rand() = %d\n", value);
    return value;
}
