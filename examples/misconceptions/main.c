int printf(const char *format, ...);
int used(void);

int pending; /* built with -fcommon */
int digits[4] = {2, 3, 5, 7};
int *third = &digits[2];

static int visit(void)
{
    static int visits = 40;
    return ++visits;
}

int main(void)
{
    printf("%d %d %d %d\n", pending, *third, visit(), used());
    return 0;
}
