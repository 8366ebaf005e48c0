/* Link time: with --wrap=rand the linker binds rand to __wrap_rand, and __real_rand to rand. */
#include <stdio.h>

int __real_rand(void);

int __wrap_rand(void)
{
    int value = __real_rand();
    printf("link time: rand() = %d\n", value);
    return value;
}
