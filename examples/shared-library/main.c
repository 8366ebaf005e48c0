int printf(const char *format, ...);
void vector_add(int *sum, const int *a, const int *b, int length);

int x[2] = {1, 2};
int y[2] = {3, 4};
int z[2];

int main(void)
{
    vector_add(z, x, y, 2);
    printf("z = [%d %d]\n", z[0], z[1]);
    return 0;
}
