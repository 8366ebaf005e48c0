int balance;

void close_account(void)
{
    balance = -1;
}
