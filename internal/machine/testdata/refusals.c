/* Meets its own limits, misuses descriptors and names, and reads the devices. */
#include "try.h"
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

static int limit(int resource, rlim_t soft, rlim_t hard) { return setrlimit(resource, &(struct rlimit){soft, hard}); }
static void note(int signal) { printf("caught %d\n", signal); }

static void descriptors(void)
{
    int ends[2], fd = open("file", O_CREAT | O_RDWR, 0666);
    char byte;
    struct stat status;
    pipe(ends);
    for (int bad = -1; bad < 100; bad += 100) {
        TRY(fsync(bad)), TRY(fdatasync(bad)), TRY(fchown(bad, -1, -1)), TRY(fchmod(bad, 0600)), TRY(fchdir(bad));
        TRY(ftruncate(bad, 0)), TRY(futimens(bad, NULL)), TRY(fstat(bad, &status)), TRY(lseek(bad, 0, SEEK_SET));
        TRY(read(bad, &byte, 0)), TRY(write(bad, &byte, 0)), TRY(readv(bad, NULL, 1)), TRY(dup(bad)), TRY(dup2(fd, -bad * bad));
        TRY(mkdirat(bad, "x", 0777)), TRY(unlinkat(bad, "file", 0)), TRY(syscall(SYS_getdents64, bad, &byte, 1));
    }
    TRY(fsync(fd)), TRY(fchown(fd, getuid(), -1));
    TRY(fsync(ends[0])), TRY(fsync(open("/dev/null", O_WRONLY))), TRY(fchdir(ends[0])), TRY(fchdir(fd));
    TRY(dup3(fd, 50, O_APPEND)), TRY(unlinkat(AT_FDCWD, "file", 1));
}

static void names(void)
{
    mkdir("d", 0777), mkdir("d/e", 0777), symlink("d/e", "link"), symlink("absent", "dangling");
    TRY(rmdir("d/e/.")), TRY(rmdir("d/e/./")), TRY(rmdir("d/e/..")), TRY(rmdir("link/")), TRY(rmdir("link/."));
    TRY(unlink("d/e/.")), TRY(unlink("link/")), TRY(unlink("file/")), TRY(unlink("file/.")), TRY(unlink("d/e/"));
    TRY(rename("d/e/.", "x")), TRY(rename("d/e/..", "x")), TRY(rename("d", "d/e/.")), TRY(rename("link/", "x"));
    TRY(rename("file", "x/")), TRY(rename("d", "link/"));
    TRY(open("new/", O_CREAT | O_WRONLY, 0666)), TRY(symlink("d", "new/")), TRY(mkdir("dangling/", 0777)), TRY(mkdir("d/.", 0777));
    TRY(rename("d/e/", "d/f/")), TRY(mkdir("d/g//", 0777));
    TRY(chdir("d/g")), TRY(rmdir(".")), TRY(chdir("../..")), TRY(rmdir("d/f/")), TRY(rmdir("d/./g"));
}

static void devices(void)
{
    static char first[5000], second[5000];
    for (char **name = (char *[]){"/dev/urandom", "/dev/random", "/dev/zero", "/dev/null", NULL}; *name; name++) {
        struct stat status;
        int fd = open(*name, O_RDWR);
        fstat(fd, &status);
        printf("%s %o %d:%d\n", *name, status.st_mode, major(status.st_rdev), minor(status.st_rdev));
        TRY(read(fd, first, 200)), TRY(read(fd, second, 200)), TRY(!memcmp(first, second, 200)), TRY(write(fd, first, 3));
    }
    TRY(mmap(NULL, 1, PROT_READ, MAP_PRIVATE, open("/dev/urandom", O_RDONLY), 0));
}

static void limits(void)
{
    struct rlimit now;
    int ends[2], status;
    for (int fd = 3; fd < 100; fd++)
        close(fd);
    TRY(limit(RLIMIT_NOFILE, 9, 8)), TRY(limit(99, 1, 1)), TRY(limit(RLIMIT_NOFILE, 5, 8));
    int fd = TRY(open("file", O_RDWR));
    TRY(pipe(ends)), TRY(dup(0)), TRY(dup(0)), TRY(open("unmade", O_CREAT, 0666)), TRY(access("unmade", F_OK));
    TRY(dup2(0, 5)), TRY(fcntl(0, F_DUPFD, 5)), TRY(fcntl(0, F_DUPFD, 4));
    if (fork() == 0)
        exit(getrlimit(RLIMIT_NOFILE, &now) + printf("inherited %d %d\n", (int)now.rlim_cur, (int)now.rlim_max));
    wait(NULL);
    TRY(syscall(SYS_setrlimit, RLIMIT_NOFILE, (long[]){8, 8})), TRY(dup(0));

    signal(SIGXFSZ, note);
    limit(RLIMIT_FSIZE, 4, 4);
    TRY(write(fd, "abcdef", 6)), TRY(write(fd, "g", 1)), TRY(ftruncate(fd, 5));

    limit(RLIMIT_DATA, 50 << 20, RLIM_INFINITY);
    TRY(!malloc(60 << 20)), TRY(mmap(NULL, 60 << 20, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED);
    limit(RLIMIT_AS, 100 << 20, RLIM_INFINITY);
    TRY(!malloc(1 << 20)), TRY(mmap(NULL, 60 << 20, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED);

    if (fork() == 0)
        for (limit(RLIMIT_CORE, 0, 0), limit(RLIMIT_CPU, 0, 5);;)
            ;
    wait(&status);
    TRY(WTERMSIG(status));

    signal(SIGRTMIN, note);
    sighold(SIGRTMIN);
    limit(RLIMIT_SIGPENDING, 0, 0);
    TRY(sigqueue(getpid(), SIGRTMIN, (union sigval){0}));

    if (getuid() == 0) /* root is exempt from these */
        setresuid(1000, 1000, 1000);
    TRY(limit(RLIMIT_NOFILE, 8, 9)), TRY(fchown(fd, 12345, -1));
    limit(RLIMIT_NPROC, 0, 0);
    TRY(fork());
}

int main(void)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    descriptors();
    names();
    devices();
    limits();
    return 0;
}
