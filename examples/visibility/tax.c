int tax(int net)
{
    return net / 10;
}
