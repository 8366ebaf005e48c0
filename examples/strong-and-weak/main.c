int printf(const char *format, ...);
extern int level;

int main(void)
{
    printf("level = %d\n", level);
    return 0;
}
