#include "mini.h"

enum { AT_RANDOM = 25, ARCH_SET_FS = 0x1002 };

/* Chooses the stack canary and points %fs (or %gs) at it. */
void __mini_set_thread(struct thread *thread, char **envp)
{
    thread->self = thread;

    /* After the environment comes the auxiliary vector, where the kernel offers random bytes.
       The canary's first byte is zero, so that no string function can read or write past it. */
    while (*envp++)
        ;
    for (uintptr_t *entry = (uintptr_t *)envp; entry[0]; entry += 2)
        if (entry[0] == AT_RANDOM)
            thread->canary = *(uintptr_t *)entry[1] << 8;

#ifdef __x86_64__
    system_call(SYS_arch_prctl, ARCH_SET_FS, (long)thread, 0);
#else
    /* A segment descriptor: any free slot, 4 GB from thread, 32-bit, usable. */
    struct { unsigned slot, base, limit, flags; } segment = {-1, (unsigned)thread, 0xfffff, 0x51};
    system_call(SYS_set_thread_area, (long)&segment, 0, 0);
    __asm__ volatile("mov %0, %%gs" : : "r"(segment.slot * 8 + 3));
#endif
}
