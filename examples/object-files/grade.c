int printf(const char *format, ...);

int score = 3;
int tally[64];

static int bonus(int level)
{
    switch (level) {
    case 0: return score + 1;
    case 1: return score * 7;
    case 2: return score - 9;
    case 3: return score << 4;
    case 4: return tally[4];
    }
    return 0;
}

int main(void)
{
    printf("bonus = %d\n", bonus(score));
    return 0;
}
