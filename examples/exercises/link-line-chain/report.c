int parse(void);

int report(void)
{
    return parse();
}
