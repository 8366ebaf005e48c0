int printf(const char *format, ...);
int price(int net);
int discount(int gross);

int main(int argc, char **argv)
{
    int total = price(100);
    if (argc > 1)
        total -= discount(total);
    printf("total = %d\n", total);
    return 0;
}
