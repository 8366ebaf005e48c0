int scan(void);

int parse(void)
{
    return scan();
}
