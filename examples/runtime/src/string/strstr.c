#include "mini.h"

char *strstr(const char *text, const char *word)
{
    size_t length = strlen(word);
    do {
        if (strncmp(text, word, length) == 0)
            return (char *)text;
    } while (*text++);
    return NULL;
}
