int printf(const char *format, ...);
int square(int n);

int main(void)
{
    printf("square(12) = %d\n", square(12));
    return 0;
}
