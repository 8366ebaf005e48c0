int clamp(void);

int blend(void)
{
    return clamp();
}
