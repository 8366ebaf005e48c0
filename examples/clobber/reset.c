double x; /* eight bytes here, four in main.c */

void reset(void)
{
    x = -0.0;
}
