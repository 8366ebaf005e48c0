int width(void)
{
    return side;
}
