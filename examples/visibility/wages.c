int tax(int wage)
{
    return wage / 2;
}
