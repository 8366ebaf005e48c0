#include "fee.h"

extern "C" int printf(const char *format, ...);
int postage(int grams);

int main()
{
    printf("fee %d, postage %d\n", larger(fee(), 1), postage(300));
}
