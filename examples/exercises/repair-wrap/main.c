void pay(int amount);

int main(void)
{
    pay(30);
    return 0;
}
