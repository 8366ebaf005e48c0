__attribute__((visibility("default"))) int discount(int gross)
{
    return gross / 2;
}
