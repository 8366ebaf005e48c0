extern int limit;

int step = 2;
int total;
int overflows = 0;
static int last;

int tally(int amount)
{
    int scaled = amount * step;

    last = scaled;
    total += scaled;
    if (total > limit)
        overflows++;
    return total;
}
