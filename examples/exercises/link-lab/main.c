void phase(const char *argument);

int main(int argc, char **argv)
{
    phase(argc > 1 ? argv[1] : "");
    return 0;
}
