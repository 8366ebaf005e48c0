/* Compile time: the preprocessor changes the call before the compiler sees it. */
#include <stdlib.h>

int traced_rand(void);
#define rand() traced_rand()
