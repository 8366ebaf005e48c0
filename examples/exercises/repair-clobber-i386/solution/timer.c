extern int seconds;

void restart(void)
{
    seconds = 0;
}
