int send_to_server(int value);

int upload(int value)
{
    return send_to_server(value) == 0;
}
