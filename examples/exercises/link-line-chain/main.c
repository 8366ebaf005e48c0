int report(void);
int parse(void);

int main(void)
{
    return report() + parse();
}
