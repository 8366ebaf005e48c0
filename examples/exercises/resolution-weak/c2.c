int port;

int listen_on(void)
{
    return port;
}
