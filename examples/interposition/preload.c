/* The wrapper for run time. It becomes a shared library, for LD_PRELOAD. */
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
