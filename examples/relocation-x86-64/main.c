int sum(const int *numbers, int count);

int array[2] = {20, 22};

int main(void)
{
    return sum(array, 2);
}
