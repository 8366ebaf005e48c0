int second(void); /* in liby.a */

int first(void)
{
    return 100 + second();
}
