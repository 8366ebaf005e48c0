extern int months[12];
extern int ready;

int *summer = &months[5];

int main(void)
{
    ready = 1;
    return *summer + months[2];
}
