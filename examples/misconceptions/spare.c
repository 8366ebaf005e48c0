int spare(void)
{
    return 2;
}
