int retries;

int again(void)
{
    return retries;
}
