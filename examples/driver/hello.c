#include "greeting.h"

int main(void)
{
#if LOUD
    printf("HELLO!\n");
#else
    printf(GREETING "\n"); /* the everyday greeting */
#endif
    return 0;
}
