/* gcc puts a cold function in a section named .text.unlikely. */
__attribute__((cold)) int give_up(void)
{
    return -1;
}
