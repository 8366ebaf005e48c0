#include "mini.h"

/* With _FORTIFY_SOURCE, which Ubuntu's gcc turns on, a call of memcpy becomes __memcpy_chk and so
   on, with one more argument: the room that the compiler knows the destination has. */
void __chk_fail(void)
{
    __mini_die("*** buffer overflow detected ***: terminated\n");
}
