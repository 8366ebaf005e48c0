int printf(const char *format, ...);

int global_set = 1;
int global_zero = 0;
int global_unset;

static int file_set = 2;
static int file_zero = 0;
static int file_unset;

int main(void)
{
    static int inner_set = 3;
    static int inner_zero = 0;
    static int inner_unset;

    int local_set = 4;
    int local_zero = 0;
    int local_unset;

    local_unset = global_zero + global_unset + file_zero + file_unset + inner_zero + inner_unset + local_zero;
    printf("%d %d %d %d, and the rest add up to %d\n", global_set, file_set, inner_set, local_set, local_unset);
    return 0;
}
