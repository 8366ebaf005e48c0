int largest(const int *items, int count)
{
    int best = items[0];

    for (int i = 1; i < count; i++)
        if (items[i] > best)
            best = items[i];
    return best;
}
