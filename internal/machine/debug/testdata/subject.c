#include <stdio.h>

int total, answer;

int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

void spin(int rounds)
{
    for (volatile int i = 0; i < rounds; i++)
        ;
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    if (argc > 1 && argv[1][0] == 'e')
        for (;;)
            total++;
    if (argc > 1 && argv[1][0] == 'c')
        *(volatile int *)8 = 1;
    for (int i = 1; i <= 3; i++) {
        if (argc > 1 && scanf("%d", &answer) == 1)
            printf("got %d\n", answer);
        total += factorial(i + 2);
        spin(200000);
        printf("total %d\n", total);
    }
    return 7;
}
