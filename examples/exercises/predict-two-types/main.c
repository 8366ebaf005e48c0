int printf(const char *format, ...);
void close_account(void);

int balance = 500;
int bonus = 20;

int main(void)
{
    close_account();
    printf("%d %d\n", balance, bonus);
    return 0;
}
