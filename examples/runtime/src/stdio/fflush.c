#include "mini.h"

/* No stream keeps a buffer, so there is never anything to flush. */
int fflush(FILE *stream)
{
    return 0;
}
