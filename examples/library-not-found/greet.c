int puts(const char *text);

void greet(void)
{
    puts("hello");
}
