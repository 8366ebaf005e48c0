void push(int item);

int main(void)
{
    push(7);
    return 0;
}
