/* Cuts short transfers, handlers and jobs, and prints what is left of each. */
#include "try.h"
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static int ends[2], status;
static char large[200000], copy[sizeof large];

static void nothing(int signal) {}

/* The child takes one byte, which makes no room, and then sends a signal or leaves. */
static void write_until(int signal)
{
    pipe(ends);
    if (fork() == 0) {
        close(ends[1]);
        read(ends[0], copy, 1);
        _exit(kill(getppid(), signal));
    }
    if (signal == 0)
        close(ends[0]);
    long written = write(ends[1], large, sizeof large);
    TRY(written >= 4096 && written < 70000);
    wait(NULL);
}

static void transfers(void)
{
    pipe2(ends, O_NONBLOCK);
    TRY(write(ends[1], large, 65530));
    TRY(write(ends[1], large, 7));
    TRY(write(ends[1], large, 0));
    TRY(read(ends[0], (void *)8, 100));
    TRY(read(ends[0], copy, sizeof copy));
    TRY(write(ends[1], large, sizeof large));

    int file = open("prog", O_RDONLY);
    TRY(read(file, (void *)8, 4));
    TRY(lseek(file, 0, SEEK_CUR));

    signal(SIGPIPE, SIG_IGN), signal(SIGUSR1, nothing);
    write_until(0), write_until(SIGUSR1);

    for (int i = 0; i < sizeof large; i += 997)
        large[i] = i;
    pipe(ends);
    if (fork() == 0)
        _exit(writev(ends[1], (struct iovec[]){{large, 70000}, {large + 70000, 130000}}, 2) != sizeof large);
    close(ends[1]);
    TRY(fread(copy, 1, sizeof copy, fdopen(ends[0], "r")));
    TRY(memcmp(copy, large, sizeof large));
    TRY((wait(&status), status));
}

/* This is how threads are built in user space: a handler changes stacks, and returns only when its turn comes again. */
static ucontext_t contexts[2];
static int current;

static void preempt(int signal)
{
    current = !current;
    swapcontext(&contexts[!current], &contexts[current]);
}

static void take_turns(void)
{
    for (int i = 0; i < 3; i++)
        printf("context %d, turn %d\n", current, i), raise(SIGUSR2);
}

static void handlers(void)
{
    static char stack[65536];
    signal(SIGUSR2, preempt);
    getcontext(&contexts[1]);
    contexts[1].uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&contexts[1], take_turns, 0);
    take_turns();
}

static void hung_up(int signal) { puts("hung up"); }

/* A shell quits while its job is stopped. */
static void orphans(void)
{
    pipe(ends);
    if (fork() == 0) {
        setsid();
        signal(SIGTSTP, SIG_DFL), signal(SIGHUP, hung_up);
        TRY(raise(SIGTSTP));
        if (fork() == 0) {
            setpgid(0, 0);
            raise(SIGTSTP);
            _exit(puts("continued"));
        }
        _exit(TRY((waitpid(-1, &status, WUNTRACED), status)));
    }
    close(ends[1]);
    TRY(read(ends[0], copy, 1));
}

int main(void)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    transfers(), handlers(), orphans();
    alarm(100), usleep(510000); /* what is left is rounded to the nearest second */
    TRY(alarm(0));
    return 0;
}
