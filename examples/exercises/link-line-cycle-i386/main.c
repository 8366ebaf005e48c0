int save(void);

int main(void)
{
    return save();
}
