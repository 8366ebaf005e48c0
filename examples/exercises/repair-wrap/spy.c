int printf(const char *format, ...);
void __real_pay(int amount);

void __wrap_pay(int amount)
{
    printf("pay(%d): ", amount);
    __real_pay(amount);
}
