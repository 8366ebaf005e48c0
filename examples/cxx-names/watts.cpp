#include "lamp.h"

int Lamp::watts()
{
    return 9;
}
