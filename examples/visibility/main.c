int printf(const char *format, ...);
int price(int net);

int main(void)
{
    printf("price = %d\n", price(100));
    return 0;
}
