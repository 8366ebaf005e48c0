int mode = 2;

int shared_mode(void)
{
    return mode;
}
