/* Queues signals with values, waits for them, and handles one on a stack of its own. */
#include "try.h"
#include <execinfo.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static void show(int signal, siginfo_t *info, void *context)
{
    printf("signal %d, code %d, from self %d, value %d\n", signal, info->si_code, info->si_pid == getpid(),
           info->si_code == SI_QUEUE ? info->si_value.sival_int : 0);
}

static void block_afterwards(int signal, siginfo_t *info, void *context) { sigaddset(&((ucontext_t *)context)->uc_sigmask, SIGHUP); }

static void *outer_return;
static void look_back(int signal)
{
    void *frames[20];
    int found = 0;
    for (int count = backtrace(frames, 20); count--;)
        found += frames[count] == outer_return;
    printf("unwound through the handler %d\n", found);
}

static void interrupted(void)
{
    outer_return = __builtin_return_address(0);
    raise(SIGUSR2);
}

static char spare[65536];
static sigjmp_buf escape;
static void overflowed(int signal)
{
    stack_t now;
    sigaltstack(NULL, &now);
    printf("on the spare stack %d, flags %d\n", (char *)&now > spare && (char *)&now < spare + sizeof spare, now.ss_flags);
    siglongjmp(escape, 1);
}

static int descend(void)
{
    volatile char room[100000];
    room[0] = 1;
    return descend() + room[0];
}

int main(void)
{
    sigset_t all, pending;
    siginfo_t info;
    setvbuf(stdout, NULL, _IONBF, 0);
    sigfillset(&all);
    struct sigaction showing = {.sa_sigaction = show, .sa_flags = SA_SIGINFO, .sa_mask = all};
    sigaction(SIGUSR1, &showing, NULL);
    sigaction(SIGRTMIN, &showing, NULL);
    sigaction(SIGRTMIN + 1, &showing, NULL);

    sigprocmask(SIG_BLOCK, &all, NULL);
    for (int i = 1; i <= 3; i++) {
        sigqueue(getpid(), SIGRTMIN + 1, (union sigval){10 * i});
        sigqueue(getpid(), SIGUSR1, (union sigval){i});
        kill(getpid(), SIGRTMIN);
    }
    raise(SIGRTMIN + 1);
    raise(SIGTERM);
    sigpending(&pending);
    TRY(sigismember(&pending, SIGUSR1) + sigismember(&pending, SIGTERM) + sigismember(&pending, SIGINT));
    signal(SIGTERM, SIG_IGN); /* discards it */
    signal(SIGTERM, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &all, NULL);

    sigprocmask(SIG_BLOCK, &all, NULL);
    sigqueue(getpid(), SIGRTMIN, (union sigval){-7});
    sigqueue(getpid(), SIGRTMIN, (union sigval){8});
    for (int i = 0; i < 2; i++)
        show(sigwaitinfo(&all, &info), &info, NULL);
    TRY(sigtimedwait(&all, &info, &(struct timespec){0, 1000}));
    TRY(sigtimedwait(&all, &info, &(struct timespec){0, -1}));
    TRY(sigqueue(getpid(), 65, (union sigval){0}));
    sigprocmask(SIG_UNBLOCK, &all, NULL);

    sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = block_afterwards, .sa_flags = SA_SIGINFO}, NULL);
    raise(SIGUSR1);
    sigprocmask(SIG_BLOCK, NULL, &pending);
    TRY(sigismember(&pending, SIGHUP));

    for (int flags = 0; flags <= SA_SIGINFO; flags += SA_SIGINFO) {
        sigaction(SIGUSR2, &(struct sigaction){.sa_handler = look_back, .sa_flags = flags}, NULL);
        interrupted();
    }

    TRY(sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = 100}, NULL));
    TRY(sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL));
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = overflowed, .sa_flags = SA_ONSTACK}, NULL);
    setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 20, 1 << 20});
    if (sigsetjmp(escape, 1) == 0)
        descend();
    return 0;
}
