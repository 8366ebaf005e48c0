int calls = 1;
char letters[] = "abcdefgh";

char *word(void)
{
    calls++;
    return letters;
}
