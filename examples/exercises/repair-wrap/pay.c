int printf(const char *format, ...);

void pay(int amount)
{
    printf("paid %d\n", amount);
}
