int rate = 3;
int takings = 100;
long tickets;
static int visits = 1;

int discount(void)
{
    return visits;
}

int charge(int hours)
{
    tickets++;
    return hours * rate;
}
