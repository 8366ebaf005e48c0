inline int fee()
{
    return 5;
}

template <typename T> T larger(T a, T b)
{
    return a > b ? a : b;
}
