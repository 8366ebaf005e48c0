/* Copies its argument into a buffer that is too small for it. */
#include <string.h>

int main(int argc, char **argv)
{
    char name[4];
    strcpy(name, argv[1]);
    return name[argc];
}
