int base = 7;
static int step = 2;

static int advance(void)
{
    static int count = 1;

    return count += step;
}

int (*next)(void) = advance;

int main(void)
{
    return next() + base;
}
