extern int rate;
int charge(int hours);

const int open_hours = 12;
int spaces = 40;
int taken = 0;
int takings;
int tickets;
static int visits;

__attribute__((weak)) int discount(void)
{
    return 0;
}

int main(void)
{
    int hours = open_hours / 4;

    visits++;
    takings += charge(hours) - discount();
    return takings + rate;
}
