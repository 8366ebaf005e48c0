int limit = 10;
int tally(int amount);

int main(void)
{
    return tally(4);
}
