static int items[16];
int top = 0;

void push(int item)
{
    items[top++] = item;
}

static int pop(void)
{
    return items[--top];
}
