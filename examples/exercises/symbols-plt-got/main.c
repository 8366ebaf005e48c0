extern int rate;
int charge(int hours);

int stay(void)
{
    return 2;
}

int main(void)
{
    return charge(stay()) + rate;
}
