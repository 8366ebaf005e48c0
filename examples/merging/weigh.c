long each = 5; /* must lie at a multiple of eight */

int weigh(int count)
{
    return count * each;
}
