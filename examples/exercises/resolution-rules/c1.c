int height;

int main(void)
{
    return height;
}
