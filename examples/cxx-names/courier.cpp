inline int fee()
{
    return 20;
}

int postage(int grams)
{
    return fee() + grams / 100;
}
