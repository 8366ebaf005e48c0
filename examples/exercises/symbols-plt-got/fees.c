int rate = 3;
static int tickets;

static int at_least_one(int hours)
{
    return hours > 0 ? hours : 1;
}

int discount(void)
{
    return tickets > 9;
}

int charge(int hours)
{
    tickets++;
    return at_least_one(hours) * rate - discount();
}
