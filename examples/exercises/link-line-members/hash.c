int hash(void)
{
    return 1;
}
