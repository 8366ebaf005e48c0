int twice(int n);

int start = 21;

int main(void)
{
    return twice(start);
}
