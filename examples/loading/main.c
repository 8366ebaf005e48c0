#include <stdio.h>
#include <stdlib.h>

const char constant[] = "read-only";
int initialised = 1;
char zeros[1 << 20];

static const char *last;

static void show(const char *name, const void *address)
{
    fprintf(stderr, "%-8s %14p\n", name, address);
    if ((const char *)address < last)
        printf("%s is out of order\n", name);
    last = address;
}

int main(int argc, char **argv)
{
    int local;

    show("code", main);
    show("rodata", constant);
    show("data", &initialised);
    show("bss", zeros);
    show("heap", malloc(100));
    show("library", stdout);
    show("stack", &local);

    zeros[sizeof zeros / 2] = 1; /* one byte, in the middle */
    if (argc > 1)
        *(volatile char *)constant = argv[1][0];
    puts("each is above the one before");
    return 0;
}
