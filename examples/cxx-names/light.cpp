#include "lamp.h"

extern "C" int printf(const char *format, ...);

int main()
{
    Lamp lamp;
    Lamp *p = &lamp;
    printf("%d lumens\n", p->lumens());
}
