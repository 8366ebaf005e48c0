int printf(const char *format, ...);
int area(int width, int height);

int main(void)
{
    printf("area = %d\n", area(6, 7));
    return 0;
}
