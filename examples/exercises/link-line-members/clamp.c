int clamp(void)
{
    return 1;
}
