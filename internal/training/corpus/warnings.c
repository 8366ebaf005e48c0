/* Slips that draw warnings. */
#include <stdio.h>
int counter;
int counter;
static int unused(void) { }
int main() {
    int never, unset, numbers[2];
    char *text = 5;
    long *wide = numbers;
    if (counter = 1)
        printf("%s %d\n", unset, 1.5);
    numbers[2] = undeclared(text) + strlen(text);
    return wide;
}
