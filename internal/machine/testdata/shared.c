/* Shares memory with files and with children, and prints what each side sees. */
#include "try.h"
#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE = 4096, BOTH = PROT_READ | PROT_WRITE };

static void show(int fd, long offset)
{
    char text[9] = "";
    pread(fd, text, 8, offset);
    printf("the file has \"%s\" at %ld\n", text, offset);
}

static int status_of(int child)
{
    int status;
    waitpid(child, &status, 0);
    return status & ~0x80; /* whether a core was dumped depends on the host */
}

int main(void)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    int fd = open("file", O_CREAT | O_RDWR, 0666), reading = open("file", O_RDONLY), child;
    write(fd, "abcdef", 6);
    char *seen = mmap(NULL, 3 * PAGE, PROT_READ, MAP_SHARED, reading, 0), *map = mmap(NULL, 3 * PAGE, PROT_READ, MAP_SHARED, fd, 0);
    printf("%s\n", seen);
    write(fd, "g", 1);
    printf("after write %s\n", seen);
    TRY(mprotect(seen, PAGE, BOTH));
    TRY(mmap(NULL, PAGE, BOTH, MAP_SHARED, reading, 0));
    TRY(mprotect(map, 3 * PAGE, BOTH));
    char was = seen[0];
    map[0] = 'A';
    printf("through the other mapping %c, then %c\n", was, seen[0]);
    show(fd, 0);
    char *own = mmap(NULL, PAGE, BOTH, MAP_PRIVATE, fd, 0);
    own[1] = '-';
    map[2] = 'C';
    printf("private %s, shared %s\n", own, seen);

    map[100] = 'x'; /* past the end, in the last page */
    TRY(seen[100]);
    TRY(lseek(fd, 0, SEEK_END));
    if ((child = fork()) == 0)
        exit(map[PAGE]);
    TRY(status_of(child));
    ftruncate(fd, 2 * PAGE + 5);
    strcpy(map + PAGE - 3, "across");
    show(fd, PAGE - 3);
    TRY(pread(fd, map + 2 * PAGE, 4, 0));
    show(fd, 2 * PAGE);
    char *later = mmap(NULL, PAGE, BOTH, MAP_SHARED, fd, PAGE);
    TRY(munmap(map, PAGE));
    map[PAGE + 1] = 'S';
    printf("from an offset %s\n", later);
    TRY(msync(later, PAGE, MS_SYNC));
    TRY(msync(later + 1, PAGE, MS_SYNC));
    TRY(msync(later, PAGE, MS_SYNC | MS_ASYNC));
    TRY(msync(map, 2 * PAGE, MS_ASYNC));
    madvise(later, PAGE, MADV_DONTNEED);
    printf("not discarded %s\n", later);

    if ((child = fork()) == 0) {
        strcpy(later, "child");
        raise(SIGKILL);
    }
    TRY(status_of(child));
    show(fd, PAGE);
    ftruncate(fd, PAGE + 2);
    printf("cut short %s\n", later);
    close(fd), close(reading), unlink("file");
    later[0] = 'C';
    printf("with no name %s\n", seen + PAGE);

    struct { sem_t ping, pong; int count; char far[5 * PAGE]; } *both = mmap(NULL, sizeof *both, BOTH, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    char *zero = mmap(NULL, PAGE, BOTH, MAP_SHARED, open("/dev/zero", O_RDWR), 0);
    sem_init(&both->ping, 1, 0);
    sem_init(&both->pong, 1, 0);
    TRY(both->far[3 * PAGE]);
    if ((child = fork()) == 0) {
        for (int i = 0; i < 3; i++)
            sem_wait(&both->ping), both->count *= 2, sem_post(&both->pong);
        zero[7] = 7;
        both->far[3 * PAGE] = 9;
        exit(0);
    }
    for (int i = 0; i < 3; i++)
        both->count++, sem_post(&both->ping), sem_wait(&both->pong);
    while (*(volatile char *)&both->far[3 * PAGE] == 0)
        ;
    TRY(status_of(child));
    printf("%d %d %d\n", both->count, both->far[3 * PAGE], zero[7]);

    /* Code that is written through one mapping runs through another. */
    fd = open("code", O_CREAT | O_RDWR, 0666);
    write(fd, "\xb8\1\0\0\0\xc3", 6); /* mov $1,%eax; ret */
    int (*run)(void) = mmap(NULL, PAGE, PROT_READ | PROT_EXEC, MAP_SHARED, fd, 0);
    char *code = mmap(NULL, PAGE, BOTH, MAP_SHARED, fd, 0), line[512];
    for (int i = 0; i < 3; i++, code[1]++)
        TRY(run());
    for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
        if (strstr(line, "/code\n") && strstr(line, "r-x"))
            printf("%.4s\n", strchr(line, ' ') + 1);
    return 0;
}
