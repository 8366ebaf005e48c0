int served; /* built with -fcommon */

static void serve(void)
{
    served++;
}

int next_ticket(void)
{
    static int count = 100;
    serve();
    return ++count;
}

int next_table(void)
{
    static int count;
    serve();
    return ++count;
}
