extern "C" int printf(const char *format, ...);

int area(int width, int height);

int main()
{
    printf("area = %d\n", area(6, 7));
}
