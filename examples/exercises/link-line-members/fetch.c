int resolve(void);
int draw(void);

int fetch(void)
{
    return resolve() + draw();
}
