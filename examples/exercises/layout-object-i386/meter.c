int rate = 15;
int peak = 0;
int reading;
static int offset = -2;
static int errors;

int sample(int raw)
{
    static int calls = 0;
    static int previous;
    int change = raw - previous;

    previous = raw;
    calls++;
    errors += raw < 0;
    reading = raw * rate + offset;
    if (reading > peak)
        peak = reading;
    return change;
}
