extern int mode;

int main(void)
{
    return mode;
}
