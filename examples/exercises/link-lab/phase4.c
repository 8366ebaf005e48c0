/* The values in your phase4.o are not the ones written here. */
int putchar(int c);

unsigned char route[64] = {
     0,  1,  2,  3,  4,  5,  6,  7,  8,  9, 10, 11, 12, 13, 14, 15,
    16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
    32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47,
    48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63,
};

static char letter(int n)
{
    switch (n) {
    case  0: return '0'; case  1: return '1'; case  2: return '2'; case  3: return '3';
    case  4: return '4'; case  5: return '5'; case  6: return '6'; case  7: return '7';
    case  8: return '8'; case  9: return '9'; case 10: return 'A'; case 11: return 'B';
    case 12: return 'C'; case 13: return 'D'; case 14: return 'E'; case 15: return 'F';
    case 16: return 'G'; case 17: return 'H'; case 18: return 'I'; case 19: return 'J';
    case 20: return 'K'; case 21: return 'L'; case 22: return 'M'; case 23: return 'N';
    case 24: return 'O'; case 25: return 'P'; case 26: return 'Q'; case 27: return 'R';
    case 28: return 'S'; case 29: return 'T'; case 30: return 'U'; case 31: return 'V';
    case 32: return 'W'; case 33: return 'X'; case 34: return 'Y'; case 35: return 'Z';
    case 36: return 'a'; case 37: return 'b'; case 38: return 'c'; case 39: return 'd';
    case 40: return 'e'; case 41: return 'f'; case 42: return 'g'; case 43: return 'h';
    case 44: return 'i'; case 45: return 'j'; case 46: return 'k'; case 47: return 'l';
    case 48: return 'm'; case 49: return 'n'; case 50: return 'o'; case 51: return 'p';
    case 52: return 'q'; case 53: return 'r'; case 54: return 's'; case 55: return 't';
    case 56: return 'u'; case 57: return 'v'; case 58: return 'w'; case 59: return 'x';
    case 60: return 'y'; case 61: return 'z'; case 62: return '-'; case 63: return '_';
    case 64: return '.';
    case 65: return 0;
    }
    return '?';
}

void phase(const char *argument)
{
    for (int i = 0; i < 64 && letter(route[i]) != 0; i++)
        putchar(letter(route[i]));
    putchar('\n');
}
