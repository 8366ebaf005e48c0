int puts(const char *text);
const char *greeting(void);

int main(void)
{
    puts(greeting());
    return 0;
}
