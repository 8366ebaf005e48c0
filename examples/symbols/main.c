int printf(const char *format, ...);
int next_ticket(void);
int next_table(void);

extern int served;

int main(void)
{
    next_ticket();
    int ticket = next_ticket();
    int table = next_table();
    printf("ticket %d, table %d, served %d\n", ticket, table, served);
    return 0;
}
