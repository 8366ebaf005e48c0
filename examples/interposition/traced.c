#include <stdio.h>
#include <stdlib.h>

int traced_rand(void)
{
    int value = rand();
    printf("compile time: rand() = %d\n", value);
    return value;
}
