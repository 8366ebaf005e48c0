#include "lamp.h"

int Lamp::lumens()
{
    return 800;
}
