int start;

int main(void)
{
    return start;
}
