__attribute__((weak)) int port = 80;

int main(void)
{
    return port;
}
