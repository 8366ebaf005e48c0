/* Another library's idea of vector_add. */
void vector_add(int *sum, const int *a, const int *b, int length)
{
    while (length-- > 0)
        sum[length] = a[length] - b[length];
}
