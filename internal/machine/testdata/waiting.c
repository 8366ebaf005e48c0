/* select and poll over pipes and files, with timeouts and signals. */
#include "try.h"
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <unistd.h>

static void caught(int number) { printf("caught %d\n", number); }

static void show(int fd, int events) {
    struct pollfd watches[] = {{fd, events}, {-1, POLLIN}};
    TRY(poll(watches, 2, 0));
    printf("events %#x give %#x and %#x\n", events, watches[0].revents, watches[1].revents);
}

static fd_set *only(int fd) {
    static fd_set set;
    FD_ZERO(&set);
    FD_SET(fd, &set);
    return &set;
}

int main(void) {
    int ends[2];
    char block[4096] = "";
    setvbuf(stdout, 0, _IONBF, 0);
    pipe2(ends, O_NONBLOCK);
    show(ends[0], POLLIN | POLLOUT);
    show(ends[1], POLLIN | POLLOUT);
    show(open("main.c", O_RDONLY), POLLIN);
    show(40, POLLIN);
    TRY(select(41, only(40), 0, 0, 0));
    TRY(select(-1, 0, 0, 0, 0));

    struct timeval brief = {0, 2000};
    fd_set *set = only(ends[0]);
    TRY(select(ends[0] + 1, set, 0, 0, &brief));
    printf("set: %d, left: %ld\n", FD_ISSET(ends[0], set), (long)brief.tv_usec);
    while (write(ends[1], block, sizeof block) > 0) {}
    show(ends[1], POLLOUT);
    TRY(select(ends[1] + 1, 0, only(ends[1]), 0, &brief));
    while (read(ends[0], block, sizeof block) > 0) {}

    if (fork() == 0) {
        usleep(2000);
        _exit(write(ends[1], "x", 1));
    }
    TRY(select(ends[0] + 1, only(ends[0]), 0, 0, 0));
    printf("set: %d\n", FD_ISSET(ends[0], set));
    wait(0);

    /* A signal that is let in only during the call interrupts it, unless a descriptor is ready. */
    sigset_t none, one, now;
    sigemptyset(&none);
    one = none;
    sigaddset(&one, SIGUSR1);
    signal(SIGUSR1, caught);
    sigprocmask(SIG_BLOCK, &one, 0);
    raise(SIGUSR1);
    TRY(pselect(ends[0] + 1, only(ends[0]), 0, 0, 0, &none));
    read(ends[0], block, 1);
    TRY(pselect(ends[0] + 1, only(ends[0]), 0, 0, 0, &none));
    TRY(ppoll(&(struct pollfd){ends[0], POLLIN}, 1, &(struct timespec){0, 1000}, &none));
    sigprocmask(SIG_BLOCK, 0, &now);
    printf("still blocked: %d\n", sigismember(&now, SIGUSR1));

    close(ends[1]);
    show(ends[0], POLLIN);
    TRY(select(ends[0] + 1, only(ends[0]), 0, 0, 0));
    pipe(ends);
    close(ends[0]);
    show(ends[1], POLLOUT);
}
