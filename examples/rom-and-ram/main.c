int speed = 0x2580;             /* in .data */
int errors;                     /* in .bss */

void run(void show(const char *name, int value))
{
    errors++;
    show("speed", speed);
    show("errors", errors);
}
