int printf(const char *format, ...);
void push(int item);
int pop(void);

int top = 99; /* the top score, which has nothing to do with the stack */

int main(void)
{
    push(1);
    push(2);
    int first = pop();
    printf("%d %d %d\n", first, pop(), top);
    return 0;
}
