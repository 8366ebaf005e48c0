/* The wrapper for link time. It is linked with --wrap=rand. */
#include <stdio.h>

int __real_rand(void);

int __wrap_rand(void)
{
    int value = __real_rand();
    printf("link time: rand() = %d\n", value);
    return value;
}
