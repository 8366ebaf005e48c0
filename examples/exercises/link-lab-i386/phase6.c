/* The values in your phase6.o are not the ones written here. */
int putchar(int c);

unsigned char key[8] = {1, 2, 3, 4, 5, 6, 7, 8};
char pile[64];
int height;
static int taken;

void put(char c)
{
    int at = height;

    pile[at] = c ^ key[at & 7];
    height = at + 1;
}

char take(void)
{
    int at = taken;

    taken = at + 1;
    return pile[at] ^ key[at & 7];
}

void phase(const char *argument)
{
    for (int i = 0; i < 64 && argument[i] != 0; i++)
        put(argument[i]);
    for (int left = height; left > 0; left--)
        putchar(take());
    putchar('\n');
}
