/* Stops, continues and waits for children as a shell does, and prints what it is told of them. */
#include "try.h"
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pid_t child;
static sigset_t children;

static void show(const char *what, siginfo_t *info)
{
    printf("%s: signal %d, code %d, status %d, child %d, user %d\n", what, info->si_signo, info->si_code, info->si_status,
           info->si_pid == child, info->si_uid == getuid());
}

static void on_child(int signal, siginfo_t *info, void *context) { show("handler", info); }

/* Waits for the child, and then lets its SIGCHLD in. */
static void await(int options)
{
    int status;
    TRY(waitpid(child, &status, options) == child);
    printf("status %#x\n", status);
    sigset_t none;
    sigemptyset(&none);
    sigsuspend(&none);
}

/* Linux does not stop an orphaned group with SIGTSTP, so each job has a group of its own. */
static void start_job(void)
{
    if ((child = fork()) == 0)
        for (;;)
            pause();
    setpgid(child, child);
}

static void nothing(int signal) {}
static long used(int whose)
{
    struct rusage usage;
    getrusage(whose, &usage);
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
}

int main(void)
{
    siginfo_t info;
    int status;
    setvbuf(stdout, NULL, _IONBF, 0);
    signal(SIGTSTP, SIG_DFL);
    sigaddset(&children, SIGCHLD);
    sigprocmask(SIG_BLOCK, &children, NULL);
    sigaction(SIGCHLD, &(struct sigaction){.sa_sigaction = on_child, .sa_flags = SA_SIGINFO}, NULL);

    if ((child = fork()) == 0) {
        raise(SIGSTOP);
        exit(3);
    }
    await(WUNTRACED);
    TRY(waitpid(child, &status, WUNTRACED | WNOHANG));
    kill(child, SIGKILL);
    await(0);

    start_job();
    TRY(getpgid(child) == child && getpgrp() != child && getsid(child) == getsid(0));
    TRY(waitpid(0, &status, WNOHANG));
    TRY(waitpid(-child, &status, WNOHANG));
    TRY(kill(-child, SIGTSTP));
    await(WUNTRACED);
    kill(child, SIGCONT);
    await(WCONTINUED);
    kill(child, SIGSTOP);
    await(WUNTRACED);
    kill(child, SIGTERM); /* it stays pending until the child goes on */
    TRY(waitpid(child, &status, WNOHANG));
    sigaction(SIGCHLD, &(struct sigaction){.sa_sigaction = on_child, .sa_flags = SA_SIGINFO | SA_NOCLDSTOP}, NULL);
    kill(child, SIGCONT);
    await(0);
    TRY(kill(-child, 0));

    start_job();
    info.si_pid = 1;
    TRY(waitid(P_PID, child, &info, WEXITED | WNOHANG) + info.si_pid);
    TRY(waitid(P_PID, child, &info, WNOHANG));
    TRY(waitpid(child, &status, WEXITED));
    kill(child, SIGSTOP);
    waitid(P_ALL, 0, &info, WSTOPPED | WNOWAIT), show("looked", &info);
    waitid(P_PGID, child, &info, WSTOPPED), show("stopped", &info);
    kill(child, SIGCONT);
    waitid(P_PID, child, &info, WCONTINUED), show("continued", &info);
    kill(child, SIGUSR1);
    waitid(P_PID, child, &info, WEXITED | WNOWAIT), show("killed", &info);
    TRY(waitid(P_PID, child, &info, WSTOPPED | WNOHANG));
    await(0);

    if ((child = fork()) == 0)
        exit(setsid() == getpid() && setsid() == -1 && setpgid(0, 0) == -1 ? 42 : 1);
    await(0);

    /* The signal that announces a child does not interrupt the wait for it. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = nothing}, NULL);
    sigprocmask(SIG_UNBLOCK, &children, NULL);
    if ((child = fork()) == 0)
        exit(usleep(1000));
    TRY(wait(NULL) == child);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDWAIT}, NULL);
    if (fork() == 0)
        exit(0);
    TRY(wait(NULL));
    signal(SIGCHLD, SIG_DFL);

    /* A grandchild's time counts, once each generation has been reaped. */
    long before = used(RUSAGE_CHILDREN);
    if ((child = fork()) == 0) {
        if (fork() == 0)
            while (clock() < 25000)
                for (volatile int i = 0; i < 10000; i++)
                    ;
        wait(NULL);
        exit(0);
    }
    waitid(P_PID, child, &info, WEXITED | WNOWAIT);
    TRY(used(RUSAGE_CHILDREN) - before);
    struct rusage usage;
    struct tms spent;
    wait4(child, NULL, 0, &usage);
    times(&spent);
    TRY(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec > 0 || usage.ru_utime.tv_usec + usage.ru_stime.tv_usec >= 24000);
    TRY(used(RUSAGE_CHILDREN) - before >= 24000);
    TRY(spent.tms_cutime + spent.tms_cstime > 0);
    TRY(getrusage(7, &usage));
    if (fork() == 0)
        exit(TRY(used(RUSAGE_CHILDREN)));
    wait(NULL);
    return 0;
}
