#include <dlfcn.h>
#include <stdio.h>

int x[2] = {1, 2};
int y[2] = {3, 4};
int z[2];

static int complain(void)
{
    printf("failed: %s\n", dlerror());
    return 1;
}

int main(int argc, char **argv)
{
    void *library = dlopen("./libvector.so", RTLD_LAZY);
    if (library == NULL)
        return complain();

    void (*operation)(int *, const int *, const int *, int);
    operation = dlsym(library, argc > 1 ? argv[1] : "vector_add");
    if (operation == NULL)
        return complain();

    operation(z, x, y, 2);
    printf("z = [%d %d]\n", z[0], z[1]);
    return dlclose(library) == 0 ? 0 : complain();
}
