int scan(void);

int plot(void)
{
    return scan();
}
