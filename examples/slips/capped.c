#include "limit.h"

int twice(int n)
{
    return 2 * n < limit ? 2 * n : limit;
}
