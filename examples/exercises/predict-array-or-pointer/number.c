int printf(const char *format, ...);
extern int word;

int main(void)
{
    printf("0x%x\n", word);
    return 0;
}
