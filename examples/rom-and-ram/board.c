/* A Linux program that stands in for a small board: ./board rom.bin
   It has a ROM that holds the file, and a RAM full of junk. Like a real board, it knows nothing of
   ELF or of sections: it jumps to the ROM's first byte. It lends the code its own stack. */

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define ROM ((char *)0x08000000)
#define RAM ((char *)0x20000000)
#define SIZE 4096

/* In linux.s, since libmini.a has neither. Each returns a negative number if it fails. */
long linux_open(const char *path, int flags);
long linux_mmap(void *address, long size, int protection, int flags, long file, long offset);

static void show(const char *name, int value)
{
    printf("%s = %#x\n", name, value);
}

int main(int argc, char **argv)
{
    long file = argc == 2 ? linux_open(argv[1], 0) : -1;

    if (file < 0 ||
        linux_mmap(ROM, SIZE, PROT_READ | PROT_EXEC, MAP_FIXED | MAP_PRIVATE, file, 0) < 0 ||
        linux_mmap(RAM, SIZE, PROT_READ | PROT_WRITE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) < 0) {
        fputs("board: give it a ROM image that it can read: ./board rom.bin\n", stderr);
        return 1;
    }
    memset(RAM, 0xa5, SIZE);
    ((void (*)(void (*)(const char *, int)))ROM)(show);
    return 0;
}
