int tally(void)
{
    static int calls = 40;
    return ++calls;
}
