static int level(void)
{
    return 1;
}

int floor_level(void)
{
    return level();
}
