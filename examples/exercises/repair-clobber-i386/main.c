int printf(const char *format, ...);
void restart(void);

int seconds = 45;
int laps = 3;

int main(void)
{
    restart();
    printf("seconds = %d, laps = %d\n", seconds, laps);
    return 0;
}
