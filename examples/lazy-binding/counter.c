int total;        /* the sum of all the amounts */
static int calls; /* how often count has run */

int count(int amount)
{
    total += amount;
    return ++calls;
}

void never_called(void)
{
    total = 0;
}
