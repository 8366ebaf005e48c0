#include "mini.h"

/* Code built with -fstack-protector calls this when it finds its canary changed. */
void __stack_chk_fail(void)
{
    __mini_die("*** stack smashing detected ***: terminated\n");
}
