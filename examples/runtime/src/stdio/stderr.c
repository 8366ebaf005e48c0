#include "mini.h"

static FILE standard_error = {2};
FILE *stderr = &standard_error;
