int blend(void);

int draw(void)
{
    return blend();
}
