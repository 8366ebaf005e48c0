static int mode = 1;

int own_mode(void)
{
    return mode;
}
