int printf(const char *format, ...);
int twice(int n);

int calls;

int main(void)
{
    int result = twice(21);

    printf("%d %d\n", result, calls);
    return 0;
}
