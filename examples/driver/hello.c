#include "greeting.h"

int main(void)
{
#if LOUD
    printf("HELLO!\n");
#else
    printf(GREETING "\n"); /* a plain line: nothing to format */
#endif
    return 0;
}
