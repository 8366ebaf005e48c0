int puts(const char *text);

const char version[] = "units, first edition";

__attribute__((constructor)) void banner(void)
{
    puts("ready");
}
