char banner[] = "overwrite me";
const char noise[8] = {1};
const char deck[] = "0123456789";

char *word(void)
{
    return banner;
}
