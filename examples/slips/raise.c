#include "limit.h"

void raise_limit(void)
{
    limit++;
}
