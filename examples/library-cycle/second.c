int third(void); /* back in libx.a */

int second(void)
{
    return 20 + third();
}
