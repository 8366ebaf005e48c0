int depth = 3;

int deeper(void)
{
    return depth;
}
