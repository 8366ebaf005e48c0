int note(void);

int save(void)
{
    return note();
}
