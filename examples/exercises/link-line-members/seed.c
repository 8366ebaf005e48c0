int upload(void);

int seed(void)
{
    return upload();
}
