int height;

int higher(void)
{
    return height;
}
