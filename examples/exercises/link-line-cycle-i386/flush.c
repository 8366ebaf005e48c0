int flush(void)
{
    return 1;
}
