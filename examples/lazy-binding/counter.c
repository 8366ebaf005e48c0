int total;        /* another file could define it too, so it is reached through the GOT */
static int calls; /* always at the same distance from the code */

int count(int amount)
{
    total += amount;
    return ++calls;
}

void never_called(void)
{
    total = 0;
}
