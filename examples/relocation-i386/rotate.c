extern int ring[3];

int *head = ring;

void rotate(void)
{
    int saved = *head;
    ring[0] = ring[1];
    ring[1] = ring[2];
    ring[2] = saved;
}
