int retries;

int main(void)
{
    return retries;
}
