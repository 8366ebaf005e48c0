double width = 1.0;

int wider(void)
{
    return width;
}
