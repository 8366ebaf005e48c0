int printf(const char *format, ...);
const char *name(void);

void greet(void)
{
    printf("good morning, %s\n", name());
}
