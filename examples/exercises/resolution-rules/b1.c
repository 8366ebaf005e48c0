int width = 1;

int main(void)
{
    return width;
}
