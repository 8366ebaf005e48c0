/* The header for compile time. It is given to gcc with -include. */
#include <stdlib.h>

int traced_rand(void);
#define rand() traced_rand()
