char *word(void)
{
    return "fixed";
}
