/* A student's program, with the headers that such programs include. */
#define _GNU_SOURCE
#include <assert.h>
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include "own.h"

/* 注释里可以有中文。 */
struct entry entries[LIMIT] = {[1] = {.name = "one", .value = 1}, {"二", INT_MAX}};

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static void *worker(void *argument) { return (void *)((uintptr_t)argument + 1); }

int main(int argc, char *argv[]) {
    int n, status, *numbers = calloc(LIMIT, sizeof(int));
    char line[80];
    bool found = false;
    assert(numbers != NULL);
    while (scanf("%d", &n) == 1 && !found)
        found = isdigit(n) || (numbers[n % LIMIT] = abs(n)) > sqrt(2.0 * argc);
    qsort(numbers, LIMIT, sizeof *numbers, compare);
    snprintf(line, sizeof line, "%5.2f %zu %lx", M_PI, strlen(argv[0]), (unsigned long)&n);
    strcpy(line, "copied");
    void *library = dlopen("./libown.so", RTLD_LAZY);
    int (*function)(struct entry) = dlsym(library, "function");
    if (!function) {
        fprintf(stderr, "%s: %s\n", dlerror(), strerror(errno));
        exit(EXIT_FAILURE);
    }
    pthread_t thread;
    pthread_create(&thread, NULL, worker, line);
    if (fork() == 0)
        _exit(function((struct entry){"x", atoi(line)}));
    wait(&status);
    printf("%d\n", WEXITSTATUS(status) + twice(n));
    return 0;
}
