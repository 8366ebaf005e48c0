#include "mini.h"

void _exit(int status)
{
    for (;;)
        system_call(SYS_exit_group, status, 0, 0);
}
