#include "mini.h"

void __mini_die(const char *message)
{
    __mini_write(stderr, message, strlen(message));
    abort();
}
