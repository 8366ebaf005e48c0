#include "greeting.h"

int main(void)
{
    printf("%d stages\n", 4);
    return 0;
}
