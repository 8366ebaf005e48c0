/* Makes processes and pipes, and prints how each ended. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void reap(const char *what, pid_t child)
{
    int status;
    pid_t reaped = waitpid(child, &status, 0);
    printf("%s: %d, exit %d, signal %d\n", what, reaped == child, WIFEXITED(status) ? WEXITSTATUS(status) : -1,
           WIFSIGNALED(status) ? WTERMSIG(status) : 0);
}

int main(int argc, char **argv)
{
    static char block[300000];
    static volatile int shared;
    int ends[2];
    pid_t child, self = getpid();
    setvbuf(stdout, NULL, _IONBF, 0);
    if (argc > 1) {
        printf("%s %s, descriptors %d %d\n", argv[1], getenv("WORD"), fcntl(10, F_GETFD), fcntl(11, F_GETFD));
        return 5;
    }

    if ((child = fork()) == 0)
        exit(shared = 256 + (getppid() == self));
    reap("fork", child);
    printf("after fork %d\n", shared);
    if ((child = vfork()) == 0) {
        shared = 2;
        _exit(0);
    }
    printf("after vfork %d\n", shared);
    reap("vfork", child);

    dup2(1, 10);
    dup3(1, 11, O_CLOEXEC);
    char *again[] = {argv[0], "again", NULL}, *environment[] = {"WORD=hello", NULL};
    posix_spawn(&child, argv[0], NULL, NULL, again, environment);
    reap("spawn", child);
    printf("%s\n", strerror(posix_spawn(&child, "./absent", NULL, NULL, again, environment)));
    printf("%s\n", strerror(posix_spawn(&child, "./main.c", NULL, NULL, again, environment)));

    pipe(ends);
    if ((child = fork()) == 0) {
        for (int i = 0; i < 3; i++)
            write(ends[1], block, sizeof block);
        _exit(0);
    }
    close(ends[1]);
    long total = 0;
    for (long got; (got = read(ends[0], block, 5000)) > 0;)
        total += got;
    printf("piped %ld\n", total);
    reap("writer", child);

    pipe(ends);
    close(ends[0]);
    if ((child = fork()) == 0)
        _exit(write(ends[1], "x", 1));
    reap("no reader", child);

    if ((child = fork()) == 0)
        for (;;)
            ;
    printf("still running %d\n", waitpid(child, NULL, WNOHANG));
    kill(child, SIGKILL);
    reap("killed", child);
    if ((child = fork()) == 0)
        abort();
    reap("aborted", child);
    printf("none left %d\n", wait(NULL) == -1 && errno == ECHILD);
    return 0;
}
