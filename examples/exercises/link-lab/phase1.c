/* The values in your phase1.o are not the ones written here. */
int puts(const char *text);

const unsigned char key[8] = {1, 2, 3, 4, 5, 6, 7, 8};
char banner[161] = "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"
                   "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"
                   "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"
                   "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx";

static int start(const unsigned char *k)
{
    return (k[2] + k[5]) % 96;
}

void phase(const char *argument)
{
    puts(banner + start(key));
}
