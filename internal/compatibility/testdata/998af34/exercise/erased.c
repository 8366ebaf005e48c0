extern int a, b, c;

int sum(void)
{
    return a + b + c;
}
