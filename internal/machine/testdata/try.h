/* TRY makes a call, and prints its result and its error. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <string.h>

#define TRY(call) ({ \
    errno = 0; \
    long result = (long)(call); \
    printf("%s = %ld %s\n", #call, result, result == -1 ? strerrorname_np(errno) : ""); \
    result; \
})
