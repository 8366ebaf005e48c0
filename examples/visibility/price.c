int tax(int net);

__attribute__((visibility("default"))) int price(int net)
{
    return net + tax(net);
}
