__attribute__((weak)) int timeout = 30;

int main(void)
{
    return timeout;
}
