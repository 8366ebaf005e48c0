int printf(const char *format, ...);
int width(void);

int main(void)
{
    printf("%d by %d\n", 3, width());
    return 0;
}
