int hash(void);

int resolve(void)
{
    return hash();
}
