int puts(const char *text);

int level = 1;

int main(void)
{
    return puts("linked") < 0;
}
