/* Uses threads in ways whose results do not depend on the order of their turns. */
#include "try.h"
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_t start(void *function, long argument)
{
    pthread_t thread;
    pthread_create(&thread, NULL, function, (void *)argument);
    return thread;
}

static long join(pthread_t thread)
{
    void *result;
    pthread_join(thread, &result);
    return (long)result;
}

static struct timespec *soon(int clock)
{
    static struct timespec at;
    clock_gettime(clock, &at);
    at.tv_sec += (at.tv_nsec + 2000000) / 1000000000;
    at.tv_nsec = (at.tv_nsec + 2000000) % 1000000000;
    return &at;
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t semaphore, ready;
static long locked, posted, written, atomic, leaders, whose_turn;
static __thread long own = 5, zeroed;

static long count(long n)
{
    for (int i = 0; i < 1000; i++) {
        pthread_mutex_lock(&mutex), locked++, pthread_mutex_unlock(&mutex);
        sem_wait(&semaphore), posted++, sem_post(&semaphore);
        pthread_rwlock_wrlock(&rwlock), written++, pthread_rwlock_unlock(&rwlock);
        __sync_fetch_and_add(&atomic, 1);
        own += n, zeroed++;
    }
    if (pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD)
        leaders++;
    pthread_mutex_lock(&mutex);
    while (whose_turn != n)
        pthread_cond_wait(&changed, &mutex);
    printf("thread %ld has %ld and %ld, sees %ld, is not main %d\n", n, own, zeroed, locked, gettid() != getpid());
    whose_turn--;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
    return n * n;
}

static void locks(void)
{
    pthread_t threads[4];
    own = -1, whose_turn = 3;
    sem_init(&semaphore, 0, 1);
    pthread_barrier_init(&barrier, NULL, 4);
    for (int n = 0; n < 4; n++)
        threads[n] = start(count, n);
    long sum = 0;
    for (int n = 0; n < 4; n++)
        sum += join(threads[n]);
    printf("%ld %ld %ld %ld %ld, main has %ld and %ld\n", sum, posted, written, atomic, leaders, own, zeroed);

    pthread_mutex_lock(&mutex);
    TRY(pthread_cond_timedwait(&changed, &mutex, soon(CLOCK_REALTIME)));
    TRY(pthread_cond_clockwait(&changed, &mutex, CLOCK_MONOTONIC, soon(CLOCK_MONOTONIC)));
    TRY(pthread_mutex_timedlock(&mutex, soon(CLOCK_REALTIME)));
    pthread_mutex_unlock(&mutex);
    TRY(sem_timedwait(&ready, soon(CLOCK_REALTIME)));

    pthread_mutex_t robust;
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&robust, &kind);
    join(start(pthread_mutex_lock, (long)&robust));
    TRY(pthread_mutex_lock(&robust));
    pthread_mutex_unlock(&robust);
}

static int word, other;
static long futex(int *at, int op, int value, long timeout, int *second, int third) { return syscall(SYS_futex, at, op, value, timeout, second, third); }
static long sleep_on(long bitset) { return futex(&word, FUTEX_WAIT_BITSET, 0, 0, NULL, bitset); }

static void futexes(void)
{
    TRY(futex(&word, FUTEX_WAIT, 1, 0, NULL, 0));
    TRY(futex(NULL, FUTEX_WAIT, 1, 0, NULL, 0));
    TRY(futex((int *)((char *)&word + 1), FUTEX_WAKE, 1, 0, NULL, 0));
    TRY(futex(&word, FUTEX_WAIT, 0, (long)&(struct timespec){0, 1000}, NULL, 0));
    TRY(sleep_on(0));
    pthread_t first = start(sleep_on, 1), second = start(sleep_on, 2);
    TRY(futex(&word, FUTEX_CMP_REQUEUE, 0, 9, &other, 1));
    for (int moved = 0; moved < 2; sched_yield())
        moved += futex(&word, FUTEX_CMP_REQUEUE, 0, 9, &other, 0);
    TRY(futex(&word, FUTEX_WAKE, 9, 0, NULL, 0));
    TRY(futex(&other, FUTEX_WAKE_BITSET, 9, 0, NULL, 2));
    TRY(join(second));
    TRY(pthread_tryjoin_np(first, NULL));
    TRY(futex(&other, FUTEX_WAKE, 9, 0, NULL, 0));
    TRY(join(first));
}

static void clean_up(void *what) { printf("cleaned up after %s\n", (char *)what); }

static void *wait_for_cancel(char *how)
{
    pthread_key_t key;
    pthread_key_create(&key, clean_up);
    pthread_setspecific(key, "a key");
    pthread_cleanup_push(clean_up, how);
    sem_post(&ready);
    if (how[0] == 's')
        sleep(1000);
    if (how[0] == 'c')
        for (pthread_mutex_lock(&mutex);;)
            pthread_cond_wait(&changed, &mutex);
    for (pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);;)
        ;
    pthread_cleanup_pop(0);
}

static void cancelling(void)
{
    for (char **how = (char *[]){"sleep", "condition", "loop", NULL}; *how; how++) {
        pthread_t thread = start(wait_for_cancel, (long)*how);
        sem_wait(&ready);
        usleep(100);
        pthread_cancel(thread);
        TRY(join(thread) == (long)PTHREAD_CANCELED);
    }
}

static void note(int signal)
{
    printf("signal %d in the thread with %ld\n", signal, own);
    sem_post(&ready);
}

static long take_signals(sigset_t *set)
{
    int signal;
    own = 2;
    sigwait(set, &signal);
    printf("waited for %d\n", signal);
    pthread_sigmask(SIG_UNBLOCK, set, NULL);
    sem_post(&ready);
    while (sem_wait(&semaphore) != 0)
        ;
    return 0;
}

static void await(void)
{
    while (sem_wait(&ready) != 0)
        ;
}

static void signals(void)
{
    static sigset_t set;
    sigaddset(&set, SIGUSR1);
    signal(SIGUSR1, note);
    sem_init(&semaphore, 0, 0);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    pthread_t thread = start(take_signals, (long)&set);
    kill(getpid(), SIGUSR1), await();
    kill(getpid(), SIGUSR1), await(); /* only the other thread can take it */
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    kill(getpid(), SIGUSR1), await();
    pthread_kill(thread, SIGUSR1), await();
    TRY(tgkill(getpid(), getppid(), 0));
    clockid_t clock;
    struct timespec used;
    pthread_getcpuclockid(thread, &clock);
    TRY(clock_gettime(clock, &used) == 0 && used.tv_nsec + used.tv_sec > 0);
    sem_post(&semaphore);
    join(thread);
}

static long reap(void)
{
    int status;
    wait(&status);
    return status & ~0x80; /* whether a core was dumped depends on the host */
}

static long fork_here(void)
{
    own = 9;
    if (fork() == 0) {
        printf("the child has %ld, is main %d, starts a thread %ld\n", own, gettid() == getpid(), join(start(labs, -4)));
        return 0; /* the end of the last thread ends the process */
    }
    return reap();
}

static void exec_here(char *program) { execl(program, program, "again", NULL); }
static void crash(void) { *(volatile int *)0 = 0; }
static void outlive(pthread_t main) { printf("main ended with %ld\n", join(main)); }

static int cloned(void *result) { return *(int *)result = 6; }

static void endings(char *program)
{
    TRY(join(start(fork_here, 0)));
    void *enders[] = {exec_here, exit, crash}, *arguments[] = {program, (void *)4, NULL};
    for (int i = 0; i < 3; i++) {
        if (fork() == 0)
            for (start(pause, 0), start(enders[i], (long)arguments[i]);;)
                ;
        TRY(reap());
    }
    if (fork() == 0) {
        start(outlive, pthread_self());
        pthread_exit((void *)11);
    }
    TRY(reap());

    static char stack[65536];
    static int answer;
    clone(cloned, stack + sizeof stack, CLONE_VM | SIGCHLD, &answer);
    TRY(reap()), TRY(answer);
    TRY(clone(cloned, stack + sizeof stack, CLONE_THREAD, &answer));

    /* This is pthread_create and pthread_join, with the older system call. */
    static volatile int tid;
    answer = 0;
    clone(cloned, stack + sizeof stack, CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID,
          &answer, &tid, NULL, &tid);
    for (int seen; (seen = tid) != 0;)
        futex((int *)&tid, FUTEX_WAIT, seen, 0, NULL, 0);
    TRY(answer);
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    if (argc > 1) {
        printf("after execve it has %ld, is main %d\n", own, gettid() == getpid());
        return 5;
    }
    sem_init(&ready, 0, 0);
    locks();
    futexes();
    cancelling();
    signals();
    endings(argv[0]);
    start(pause, 0);
    return 3;
}
