extern "C" int printf(const char *format, ...);

extern "C" int area(int width, int height);

int main()
{
    printf("area = %d\n", area(6, 7));
}
