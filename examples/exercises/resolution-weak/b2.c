__attribute__((weak)) int timeout = 60;

int wait_for(void)
{
    return timeout;
}
