#include "mini.h"

enum { SIGABRT = 6 };

void abort(void)
{
    system_call(SYS_kill, system_call(SYS_getpid, 0, 0, 0), SIGABRT, 0);
    _exit(128 + SIGABRT);
}
