#define DESKS 3

extern int desk;
void ring(void);

static int wrap(int n)
{
    return n % DESKS;
}

int ticket(void)
{
    static int next = 100;
    static int served;

    ring();
    desk = wrap(++served);
    return next++;
}
