/* libmini: a C library small enough to read whole. Each source file defines one function and
   becomes one member of libmini.a, so a link takes only the functions that a program uses. */

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#define NORETURN __attribute__((noreturn))
#define EOF (-1)

/* ---- The kernel ---- */

#ifdef __x86_64__
enum { SYS_write = 1, SYS_getpid = 39, SYS_kill = 62, SYS_arch_prctl = 158, SYS_exit_group = 231 };
#else
enum { SYS_write = 4, SYS_getpid = 20, SYS_kill = 37, SYS_set_thread_area = 243, SYS_exit_group = 252 };
#endif

static inline __attribute__((always_inline)) long system_call(long number, long a, long b, long c)
{
    long result;
#ifdef __x86_64__
    __asm__ volatile("syscall" : "=a"(result) : "a"(number), "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
#else
    __asm__ volatile("int $0x80" : "=a"(result) : "a"(number), "b"(a), "c"(b), "d"(c) : "memory");
#endif
    return result;
}

/* ---- Starting and stopping ---- */

typedef void (*hook)(void);

/* What the thread pointer points at. Compiled code reads the canary at %fs:0x28 or %gs:0x14. */
struct thread {
    struct thread *self;
    uintptr_t unused[4];
    uintptr_t canary;
};

void __mini_set_thread(struct thread *thread, char **envp);
NORETURN void __mini_die(const char *message);
NORETURN void __chk_fail(void);
NORETURN void __stack_chk_fail(void);
NORETURN void exit(int status);
NORETURN void _exit(int status);
NORETURN void abort(void);

/* ---- Output. Streams keep no buffer between calls. ---- */

typedef struct { int fd; } FILE;
extern FILE *stdout, *stderr;

/* Where formatted text goes. When the buffer is full, a stream takes it; a string drops the rest. */
struct sink {
    char *buffer;
    size_t size, used;
    FILE *stream;
    int count;  /* characters so far, dropped ones included */
    int failed;
};

/* One % directive of a format. */
struct directive {
    char left, zero, alternate; /* the flags -, 0 and # */
    char plus;                  /* what stands for a positive sign: '+', ' ' or nothing */
    int width, precision;       /* precision is negative if absent */
    char conversion;
};

/* A floating-point number taken apart. If finite, its size is mantissa * 2^exponent. */
struct real {
    enum { FINITE, INFINITE, NOT_A_NUMBER } kind;
    int negative, exponent;
    uint64_t mantissa;
    int fraction_bits; /* how many bits of the mantissa %a prints after the point */
};

/* A number's exact decimal digits, lowest first: digit[i] stands for 10^(i + scale). */
struct decimal {
    int length, scale;
    unsigned char digit[11520]; /* enough for any long double */
};

void __mini_put(struct sink *out, char c, int times);
void __mini_drain(struct sink *out);
int __mini_open_field(struct sink *out, const struct directive *d, const char *prefix, int length);
void __mini_format(struct sink *out, const char *format, va_list args);
void __mini_format_integer(struct sink *out, struct directive d, uint64_t value, int negative);
void __mini_format_real(struct sink *out, struct directive d, struct real x);
void __mini_to_decimal(struct decimal *n, uint64_t mantissa, int exponent);
size_t __mini_write(FILE *stream, const void *bytes, size_t size);

int vfprintf(FILE *stream, const char *format, va_list args);
int vsnprintf(char *buffer, size_t size, const char *format, va_list args);
int __vsprintf_chk(char *buffer, int flag, size_t room, const char *format, va_list args);
int fputc(int c, FILE *stream);

/* ---- Strings ---- */

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int c, size_t size);
int memcmp(const void *a, const void *b, size_t size);
size_t strlen(const char *s);
size_t strnlen(const char *s, size_t limit);
int strncmp(const char *a, const char *b, size_t limit);
char *stpcpy(char *to, const char *from);
char *strncpy(char *to, const char *from, size_t size);
char *strncat(char *to, const char *from, size_t limit);

/* ---- 64-bit division, which i386 has no instruction for ---- */

uint64_t __udivmoddi4(uint64_t a, uint64_t b, uint64_t *remainder);
int64_t __divmoddi4(int64_t a, int64_t b, int64_t *remainder);
