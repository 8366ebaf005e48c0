/* Looks at the stack that execve built, and maps memory. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

extern const ElfW(Ehdr) __ehdr_start;
extern char _start[];
static char zeros[100000];

static int descend(int depth)
{
    volatile char room[4000];
    room[0] = depth;
    return depth == 0 ? 0 : descend(depth - 1) + room[0];
}

int main(int argc, char **argv, char **envp)
{
    printf("argc %d %ld, envp follows %d\n", argc, ((long *)argv)[-1], envp == argv + argc + 1);
    printf("aligned %d\n", (long)(argv - 1) % 16 == 0);
    printf("%s %s %lu\n", (char *)getauxval(AT_EXECFN), (char *)getauxval(AT_PLATFORM), getauxval(AT_PAGESZ));
    printf("headers %d %d\n", getauxval(AT_PHDR) == (long)&__ehdr_start + __ehdr_start.e_phoff, getauxval(AT_PHNUM) == __ehdr_start.e_phnum);
    printf("entry %d, loader %d\n", getauxval(AT_ENTRY) == (long)_start, getauxval(AT_BASE) != 0);
    printf("bss %d\n", memcmp(zeros, zeros + 1, sizeof zeros - 1) | zeros[0]);
    printf("deep %d\n", descend(1500));

    char *end = sbrk(8192);
    end[8191] = 1;
    sbrk(-8192);
    sbrk(8192);
    printf("heap again %d\n", end[8191]);
    char *large = calloc(1, 50 << 20);
    large[1000] = 9;
    printf("large %d\n", ((char *)realloc(large, 60 << 20))[1000]);

    char *file = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE, open("main.c", O_RDONLY), 0), first;
    file[0] = '#';
    read(open("main.c", O_RDONLY), &first, 1);
    printf("private %.8s %c\n", file, first);
    printf("fixed %d\n", mmap(file, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == file && file[0] == 0);
    munmap(file, 4096);
    printf("unmapped %d\n", mprotect(file, 4096, PROT_READ) == -1 && errno == ENOMEM);
    printf("empty %d\n", mmap(NULL, 0, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED && errno == EINVAL);
    printf("vast %d\n", mmap(NULL, -4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED && errno == ENOMEM);

    /* Linux does not always join read-only neighbours, as the machine does. */
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[512], permissions[8];
    for (unsigned long low, high, offset; fgets(line, sizeof line, maps);)
        if (strstr(line, "/prog\n") && !strstr(line, "r--p") && sscanf(line, "%lx-%lx %s %lx", &low, &high, permissions, &offset))
            printf("+%lx %lx %s %lx\n", low - (long)&__ehdr_start, high - low, permissions, offset);
    return 0;
}
