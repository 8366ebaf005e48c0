int weigh(int count);

char unit = 'g';

int main(void)
{
    return weigh(3);
}
