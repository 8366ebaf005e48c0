int printf(const char *format, ...);
char *word(void);

int calls;

int main(void)
{
    char *text = word();

    printf("%s\n", text);
    return 0;
}
