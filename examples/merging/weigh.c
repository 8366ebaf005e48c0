long each = 5;

int weigh(int count)
{
    return count * each;
}
