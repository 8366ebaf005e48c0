int printf(const char *format, ...);
int count(void);

int main(void)
{
    count();
    printf("%d\n", count());
    return 0;
}
