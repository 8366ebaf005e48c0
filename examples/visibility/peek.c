int printf(const char *format, ...);
int tax(int net);

int main(void)
{
    printf("tax = %d\n", tax(100));
    return 0;
}
