int draw(void);
int fetch(void);

int main(void)
{
    return draw() + fetch();
}
