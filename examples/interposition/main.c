#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    srand(1);
    printf("rolled %d\n", rand() % 6 + 1);
    return 0;
}
