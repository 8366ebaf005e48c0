int printf(const char *format, ...);
extern char word[];

int main(void)
{
    printf("%c\n", word[1]);
    return 0;
}
