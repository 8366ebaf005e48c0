int width(void)
{
    int side;
    return side;
}
