/* Sends, blocks and catches signals, and prints what it sees. */
#define _GNU_SOURCE
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static sigjmp_buf escape;
static char *guarded;

static void note(int signal) { printf("caught %d %.1f\n", signal, signal / 2.0); }
static void leave(int signal) { siglongjmp(escape, signal); }

static void mend(int signal, siginfo_t *info, void *context)
{
    printf("fault %d, code %d, at +%d\n", info->si_signo, info->si_code, (int)((char *)info->si_addr - guarded));
    mprotect(guarded, 4096, PROT_READ | PROT_WRITE);
}

int main(void)
{
    sigset_t set, none;
    setvbuf(stdout, NULL, _IONBF, 0);
    sigemptyset(&none);
    sigemptyset(&set);
    signal(SIGUSR1, note);
    raise(SIGUSR1);
    signal(SIGUSR2, SIG_IGN);
    raise(SIGUSR2);

    sigaddset(&set, SIGUSR1);
    sigaddset(&set, SIGCHLD);
    sigprocmask(SIG_BLOCK, &set, NULL);
    raise(SIGUSR1);
    puts("blocked");
    printf("suspended %d\n", sigsuspend(&none));
    signal(SIGCHLD, note);
    if (fork() == 0)
        _exit(0);
    wait(NULL);
    puts("reaped");
    sigprocmask(SIG_UNBLOCK, &set, NULL);

    guarded = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = mend, .sa_flags = SA_SIGINFO}, NULL);
    guarded[12] = 3;
    printf("stored %d\n", guarded[12]);

    signal(SIGFPE, leave);
    for (volatile int zero = 0, round = 0; round < 3; round++)
        if (sigsetjmp(escape, 1) == 0)
            printf("%d\n", 7 / zero);
        else
            puts("left the handler");

    struct timespec left;
    signal(SIGALRM, note);
    alarm(1);
    int slept = nanosleep(&(struct timespec){50, 500000000}, &left);
    printf("slept %d, %d, about %d0 s left\n", slept, errno == EINTR, (int)(left.tv_sec + 9) / 10);
    raise(SIGTERM);
}
