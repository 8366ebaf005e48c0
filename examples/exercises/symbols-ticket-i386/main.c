int desk;
int ticket(void);

void ring(void)
{
    desk++;
}

int main(void)
{
    return ticket();
}
