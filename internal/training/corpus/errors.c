/* The errors that half-typed code has. */
#include <stdio.h>
struct pair { int left, right; };
int twice = 1;
int twice = 2;
double clash(int);
int clash(char *p) { return p.left; }
int main(void) {
    struct pair pair;
    uint32_t wide;
    int count = 0
    count = cuont + pair.lefty + clash(1, 2)；
    printf("open);
    if (count {
#include "missing.h"
