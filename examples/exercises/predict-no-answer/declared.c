int width(void)
{
    extern int side;
    return side;
}
