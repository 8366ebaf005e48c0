int largest(const int *items, int count);

int scores[3] = {61, 88, 74};

int main(void)
{
    return largest(scores, 3);
}
