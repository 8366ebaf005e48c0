#include "fee.h"

int postage(int grams)
{
    return fee() + larger(grams / 100, 1);
}
