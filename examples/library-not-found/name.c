const char *name(void)
{
    return "Ada";
}
