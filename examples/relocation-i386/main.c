void rotate(void);

int ring[3] = {1, 2, 3};

int main(void)
{
    rotate();
    return ring[0];
}
