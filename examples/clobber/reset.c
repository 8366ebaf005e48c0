double x;

void reset(void)
{
    x = -0.0;
}
