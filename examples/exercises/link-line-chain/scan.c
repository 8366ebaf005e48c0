int scan(void)
{
    return 1;
}
