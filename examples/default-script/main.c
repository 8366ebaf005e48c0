#include <stdio.h>

/* No file defines these. Only their addresses mean anything. */
extern char etext[], edata[], _end[];

int answer = 42;
char buffer[0x100];

int main(void)
{
    printf("etext %p\nedata %p\n_end  %p\n", etext, edata, _end);
    return 0;
}
