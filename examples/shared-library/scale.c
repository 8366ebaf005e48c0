void vector_scale(int *vector, int factor, int length)
{
    while (length-- > 0)
        vector[length] *= factor;
}
