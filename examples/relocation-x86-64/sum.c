int sum(const int *numbers, int count)
{
    int total = 0;
    while (count-- > 0)
        total += *numbers++;
    return total;
}
