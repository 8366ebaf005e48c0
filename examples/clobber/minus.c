double x;

void reset(void)
{
    x = -1;
}
