int seed = 7;
int table[1024];

int main(void)
{
    table[1000] = seed;
    return table[1000] + table[0];
}
