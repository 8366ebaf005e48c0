int flush(void);

int note(void)
{
    return flush();
}
