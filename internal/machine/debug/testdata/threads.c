#include <pthread.h>

volatile int total;

void idle(int rounds)
{
    for (volatile int i = 0; i < rounds; i++)
        ;
}

void *work(void *unused)
{
    idle(5000);
    total++;
    return 0;
}

int main(void)
{
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], 0, work, 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], 0);
    return total;
}
