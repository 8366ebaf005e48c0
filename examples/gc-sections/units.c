int scale(int value, int times, int over)
{
    return value * times / over;
}

int to_fahrenheit(int celsius)
{
    return scale(celsius, 9, 5) + 32;
}

int to_kelvin(int celsius)
{
    return celsius + 273;
}

int inches_in[] = {1, 12, 36, 63360};

int to_inches(int count, int unit)
{
    return scale(count, inches_in[unit], 1);
}
