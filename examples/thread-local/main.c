#include <pthread.h>
#include <stdio.h>

int shared = 5;
_Thread_local int own = 5;

void *work(void *unused)
{
    shared++;
    own++;
    printf("work: shared = %d, own = %d\n", shared, own);
    return NULL;
}

int main(void)
{
    printf("start: shared = %d, own = %d\n", shared, own);
    shared = 100;
    own = 100;

    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);

    printf("main: shared = %d, own = %d\n", shared, own);
    return 0;
}
