int hash(void);

int upload(void)
{
    return hash();
}
