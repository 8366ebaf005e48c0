static int items[16];
static int top = 0;

void push(int item)
{
    items[top++] = item;
}

int pop(void)
{
    return items[--top];
}
