/* The values in your phase5.o are not the ones written here. */
int puts(const char *text);

unsigned char key[8] = {1, 2, 3, 4, 5, 6, 7, 8};
char locked[64], opened[65];
int length;

void lock(const char *text)
{
    int i;

    for (i = 0; i < 64 && text[i] != 0; i++)
        locked[i] = text[i] + key[i & 7];
    length = i;
}

void unlock(void)
{
    for (int i = 0; i < length; i++)
        opened[i] = locked[i] - key[i & 7];
}

void phase(const char *argument)
{
    lock(argument);
    unlock();
    puts(opened);
}
