/* The values in your phase2.o are not the ones written here. */
int puts(const char *text);

const unsigned halves[2] = {1, 2};

static unsigned password(const unsigned *h)
{
    return h[0] ^ h[1];
}

__attribute__((used)) static void announce(unsigned guess, const char *text)
{
    if (guess == password(halves))
        puts(text);
}

void phase(const char *argument)
{
    __asm__(".fill 96, 1, 0x90"); /* 96 nops: room for your code */
}
