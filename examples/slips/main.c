int printf(const char *format, ...);
int twice(int n);

int main(void)
{
    printf("twice(21) = %d\n", twice(21));
    return 0;
}
