int stock = 10;
____ int step = 3;

void sell(void)
{
    stock -= step;
}
