int calls = 10;

int twice(int n)
{
    calls++;
    return 2 * n;
}
