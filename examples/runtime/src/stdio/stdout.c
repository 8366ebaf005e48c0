#include "mini.h"

static FILE standard_output = {1};
FILE *stdout = &standard_output;
