int printf(const char *format, ...);
int first(void);

int main(void)
{
    printf("first() = %d\n", first());
    return 0;
}
