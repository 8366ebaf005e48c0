int depth;

int main(void)
{
    return depth;
}
