int printf(const char *format, ...);
void reset(void);

int x = 2018;
int y = 2019;

int main(void)
{
    printf("before: x = 0x%x, y = 0x%x\n", x, y);
    reset();
    printf("after: x = 0x%x, y = 0x%x\n", x, y);
    return 0;
}
