long long seconds;

void restart(void)
{
    seconds = 0;
}
