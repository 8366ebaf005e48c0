int printf(const char *format, ...);
int to_fahrenheit(int celsius);
int to_kelvin(int celsius);

int main(int argc, char **argv)
{
    if (argc > 1)
        printf("%d K\n", to_kelvin(20));
    else
        printf("%d F\n", to_fahrenheit(20));
    return 0;
}
