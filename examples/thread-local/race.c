#include <pthread.h>
#include <stdio.h>

#define ROUNDS 100000

long count;

void *work(void *result)
{
    for (int i = 0; i < ROUNDS; i++)
        count++;
    *(long *)result = count;
    return NULL;
}

int main(void)
{
    pthread_t first, second;
    long results[2];
    pthread_create(&first, NULL, work, &results[0]);
    pthread_create(&second, NULL, work, &results[1]);
    pthread_join(first, NULL);
    pthread_join(second, NULL);

    long total = count;
    printf("%s: %ld\n", total == 2 * ROUNDS ? "right" : "wrong", total);
    return 0;
}
