/* Uses the rest of the runtime as a student's program would. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__thread int per_thread = 41;
__thread _Alignas(64) char aligned[3];

__attribute__((constructor(200))) static void second(void) { puts("second constructor"); }
__attribute__((constructor(101))) static void first(void) { puts("first constructor"); }
__attribute__((destructor(101))) static void last(void) { puts("last destructor"); }
__attribute__((destructor(200))) static void sooner(void) { puts("first destructor"); }

static int sign(int n) { return (n > 0) - (n < 0); }

int main(int argc, char **argv)
{
    char text[40], *word = argv[1];
    volatile size_t three = 3;
    printf("%d %s %d %d\n", argc, word, ++per_thread, (int)((size_t)aligned % 64) + aligned[2]);

    memset(text, '.', 10 * three);
    strncpy(text, word, 3 * three);
    fwrite(text, 2, 6, stdout);
    strcpy(text, word);
    strcat(text, word);
    strncat(text, word, three);
    memmove(text + 1, text, three);
    memmove(text + 4, text + 5, three);
    memcpy(text + 9, word, three);
    fputs(text, stdout);
    putchar('\n');
    printf("%zu %zu %s %s %s %s\n", strlen(text), strnlen(text, three), strchr(word, 'n'), strrchr(text, 'l'),
           strstr(word, argv[2]), (char *)memchr(word, 'n', three));
    printf("%d %d %d\n", !strchr(word, 'z'), !strstr(argv[2], word), !memchr(word, 'r', three));
    printf("%d %d %d %d\n", sign(strcmp(word, argv[2])), sign(strcmp(word, "\xff")), strncmp(word, "link", three),
           sign(memcmp(argv[2], word, three)));
    fprintf(stderr, "to %s\n", "stderr");

    static volatile long long numbers[] = {1, -1, 7, -7, 1LL << 32, 1234567890123456789, LLONG_MAX, LLONG_MIN + 1};
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) {
            long long a = numbers[i], b = numbers[j];
            printf("%lld %lld %llu %llu\n", a / b, a % b, (unsigned long long)a / b, (unsigned long long)a % b);
        }
    exit(3);
}
