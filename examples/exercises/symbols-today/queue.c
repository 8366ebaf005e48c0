int puts(const char *text);
extern int dropped;

const int capacity = 8;
int slots[8];
int *tail = slots;

void push(int item)
{
    if (tail == slots + capacity)
        puts("full");
    else
        *tail++ = item;
}
