#include "mini.h"

/* Position-independent i386 code calls this name instead: being hidden, it needs no PLT. */
__attribute__((visibility("hidden"))) void __stack_chk_fail_local(void)
{
    __stack_chk_fail();
}
