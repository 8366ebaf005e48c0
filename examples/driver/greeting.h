/* What hello.c needs of <stdio.h>, and a macro. */
int printf(const char *format, ...);

#define GREETING "hello, linker"
