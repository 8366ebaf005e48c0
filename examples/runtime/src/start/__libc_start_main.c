#include <elf.h>

#include "mini.h"

#ifdef __x86_64__
typedef Elf64_Ehdr Ehdr;
typedef Elf64_Phdr Phdr;
#else
typedef Elf32_Ehdr Ehdr;
typedef Elf32_Phdr Phdr;
#endif

/* The linker defines these. It gathers every object's .init_array section, a list of pointers to
   constructors, into one, and marks the two ends. */
typedef void (*constructor)(int, char **, char **);
extern constructor __preinit_array_start[], __preinit_array_end[];
extern constructor __init_array_start[], __init_array_end[];

/* The linker defines this too, if a segment holds the ELF header. */
extern const Ehdr __ehdr_start __attribute__((weak));

/* Finds the segment that holds the first values of __thread variables. */
static const Phdr *thread_template(void)
{
    if (!&__ehdr_start)
        return NULL;
    const Phdr *segment = (const Phdr *)((uintptr_t)&__ehdr_start + __ehdr_start.e_phoff);
    for (int i = 0; i < __ehdr_start.e_phnum; i++)
        if (segment[i].p_type == PT_TLS)
            return &segment[i];
    return NULL;
}

NORETURN void __libc_start_main(int (*main)(int, char **, char **), int argc, char **argv)
{
    char **envp = argv + argc + 1;

    /* __thread variables lie just below the thread pointer. This frame outlives main, so both
       can live here. */
    const Phdr *tls = thread_template();
    size_t align = tls && tls->p_align ? tls->p_align : 1;
    size_t size = tls ? (tls->p_memsz + align - 1) & -align : 0;
    align = align < 16 ? 16 : align;
    char room[size + align + sizeof(struct thread)];
    char *thread = (char *)(((uintptr_t)room + size + align - 1) & -align);
    for (size_t i = 0; i < size; i++)
        (thread - size)[i] = i < tls->p_filesz ? ((const char *)tls->p_vaddr)[i] : 0;
    __mini_set_thread((struct thread *)thread, envp);

    for (constructor *f = __preinit_array_start; f != __preinit_array_end; f++)
        (*f)(argc, argv, envp);
    for (constructor *f = __init_array_start; f != __init_array_end; f++)
        (*f)(argc, argv, envp);
    exit(main(argc, argv, envp));
}
