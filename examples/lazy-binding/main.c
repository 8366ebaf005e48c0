int printf(const char *format, ...);
int count(int amount);
void never_called(void);
extern int total;

int main(int argc, char **argv)
{
    count(10);             /* the first call */
    int calls = count(20); /* the second call */
    if (argc > 9)
        never_called();
    printf("%d calls, total %d\n", calls, total);
    return 0;
}
