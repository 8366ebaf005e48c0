#include <stdio.h>

/* The script defines these, around the table of steps. */
extern const char *const steps_start[], *const steps_end[];

int main(void)
{
    for (const char *const *step = steps_start; step != steps_end; step++)
        printf("%s ", *step);
    puts("done");
    return 0;
}
