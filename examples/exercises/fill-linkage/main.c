int printf(const char *format, ...);
void sell(void);

____ int stock;
int step = 1;

int main(void)
{
    sell();
    printf("%d %d\n", stock, step);
    return 0;
}
