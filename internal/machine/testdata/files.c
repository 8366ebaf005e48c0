/* Uses files as programs do, and prints each result. */
#define _FILE_OFFSET_BITS 64
#include "try.h"
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

int main(void)
{
    char text[32] = "";
    struct stat status;
    umask(022);

    TRY(open("absent", O_RDONLY));
    TRY(open("absent/file", O_CREAT | O_WRONLY, 0666));
    int fd = TRY(open("file", O_CREAT | O_RDWR | O_CLOEXEC, 0666));
    TRY(open("file", O_CREAT | O_EXCL | O_RDWR, 0666));
    TRY(open("file/", O_RDONLY));
    TRY(open("file", O_DIRECTORY));
    TRY(open(".", O_WRONLY));
    TRY(fcntl(fd, F_GETFD));
    TRY(write(fd, "hello", 5));
    TRY(write(fd, (void *)8, 5));
    TRY(lseek(fd, 3, SEEK_END));
    TRY(lseek(fd, -99, SEEK_CUR));
    TRY(writev(fd, ((struct iovec[]){{"ab", 2}, {"", 0}, {"cd", 2}}), 3));
    TRY(pwrite(fd, "J", 1, 0));
    TRY(pread(fd, text, sizeof text, 0));
    printf("%s %d %s\n", text, text[7], text + 8);
    TRY(pread(fd, text, 1, 1LL << 33));
    int twin = TRY(dup(fd));
    TRY(lseek(twin, 1, SEEK_SET));
    TRY(readv(fd, ((struct iovec[]){{text, 1}, {text + 1, 2}}), 2));
    printf("%.3s\n", text);
    TRY(fcntl(twin, F_GETFD));
    TRY(fcntl(fd, F_DUPFD, 20));
    TRY(dup2(fd, 20));
    TRY(dup2(99, 20));
    TRY(ftruncate(fd, 2));
    int appending = TRY(open("file", O_WRONLY | O_APPEND));
    TRY(write(appending, "!", 1));
    TRY(read(appending, text, 1));
    TRY(fchmod(fd, 0750));
    TRY(stat("file", &status));
    printf("%o %d\n", status.st_mode, (int)status.st_size);
    TRY(isatty(fd) - 1);
    TRY(fcntl(fd, F_DUPFD, -1));
    TRY(ftruncate(open("file", O_RDONLY), 0));
    TRY(truncate("absent", 1));
    TRY(truncate(".", 1));
    TRY(truncate("file", 5));
    TRY(lseek(fd, 0, SEEK_END));
    TRY((long)mmap(NULL, 1, PROT_READ, MAP_PRIVATE, appending, 0));
    TRY((long)mmap(NULL, 1, PROT_READ, 0, fd, 0));
    TRY(munmap((void *)0x20000, 0));
    TRY(clock_gettime(99, &status.st_mtim));
    TRY((long)signal(SIGSTOP, SIG_IGN));
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    sigprocmask(SIG_BLOCK, NULL, &all);
    TRY(sigismember(&all, SIGKILL) + sigismember(&all, SIGSTOP) + sigismember(&all, SIGINT));

    TRY(mkdir("dir", 0777));
    TRY(mkdir("dir", 0777));
    TRY(symlink("../file", "dir/link"));
    TRY(symlink("loop", "loop"));
    TRY(open("loop", O_RDONLY));
    TRY(readlink("dir/link", text, 4));
    TRY(readlink("file", text, 4));
    TRY(lstat("dir/link", &status));
    printf("%o %d\n", status.st_mode, (int)status.st_size);
    TRY(access("dir/../dir/link", X_OK));
    TRY(rmdir("dir"));
    TRY(unlink("dir"));
    TRY(rename("dir", "dir/inner"));
    TRY(rename("dir", "folder"));
    TRY(rename("file", "folder"));
    TRY(chdir("folder"));
    printf("%s\n", basename(getcwd(NULL, 0)));
    struct dirent **entries;
    for (int i = 0, count = scandir(".", &entries, NULL, alphasort); i < count; i++)
        printf("%s %d\n", entries[i]->d_name, entries[i]->d_type);

    TRY(unlink("../file"));
    TRY(access("link", F_OK));
    TRY(pread(fd, text, 9, 0)); /* an open file outlives its name */
    TRY(close(fd));
    TRY(close(fd));
    TRY(read(open("/dev/null", O_RDONLY), text, 1));
    TRY(syscall(9999));
    return 7;
}
