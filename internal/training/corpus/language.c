/* The constructs of C that a course uses, with no header, so that it is quick to compile with many options.
   It is valid C++ too. */
#define COUNT(a) (sizeof(a) / sizeof((a)[0]))
#define JOIN(a, b) a##b
#define TEXT(x) #x
#define LOG(format, ...) printf("%s:%d: %s: " format "\n", __FILE__, __LINE__, __func__, __VA_ARGS__)
#if defined(__cplusplus) && __cplusplus > 1
extern "C" {
#endif
int printf(const char *, ...);
int puts(const char *);
void *malloc(__SIZE_TYPE__);
void free(void *);
void *memcpy(void *, const void *, __SIZE_TYPE__);
void *memset(void *, int, __SIZE_TYPE__);
__SIZE_TYPE__ strlen(const char *);
int strcmp(const char *, const char *);
void exit(int) __attribute__((noreturn));

typedef struct node {
    long key;
    struct node *left, *right;
    char name[12];
} node_t;
enum colour { RED, GREEN = 5, BLUE };
union word { unsigned u; float f; unsigned char bytes[4]; };
struct flags { unsigned low : 3, high : 5; short rest; };
struct point { double x, y; };

int table[8] = {1, 2, 3}, tentative, zeroed = 0, grid[4][5];
extern int elsewhere, far_table[];
int *first = &table[1];
static int calls;
static const char *const names[] = {"red", "green", TEXT(blue)};
const double ratio = 1.618;
char buffer[256], greeting[] = "hello\t\"\x41\"";
node_t root = {7, &root, 0, "root"};
volatile unsigned long ticks;
__thread int own = 3;
extern __thread int theirs;
int maybe __attribute__((weak)) = 1;
void hook(void) __attribute__((weak));
int placed __attribute__((section(".placed"), aligned(32), used)) = 9;
__attribute__((visibility("hidden"))) long JOIN(hid, den);

// Small functions, for the inliner.
static inline int larger(int a, int b) { return a > b ? a : b; }
static int next_call(void) { static int n = 10; return n++ + ++calls; }
void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }
void exchange(int *, int *) __attribute__((alias("swap")));
__attribute__((constructor)) static void early(void) { if (hook) hook(); }
long factorial(long n) { return n <= 1 ? 1 : n * factorial(n - 1); }

int sum(const int *a, int n) {
    int s = 0;
    for (int i = 0; i < n; i++)
        s += a[i];
    return s;
}

void add_vectors(int *x, int *y, int *z, int n) {
    while (n-- > 0)
        *z++ = *x++ * 3 + *y++;
}

void sort(int *a, int n) {
    for (int i = 1; i < n; ++i)
        for (int j = i; j > 0 && a[j - 1] > a[j]; j--)
            swap(&a[j], &a[j - 1]);
}

node_t *insert(node_t *tree, long key) {
    if (!tree) {
        tree = (node_t *)malloc(sizeof *tree);
        if (tree == 0)
            exit(1);
        memset(tree, 0, sizeof(node_t));
        memcpy(tree->name, "leaf", 5);
        tree->key = key;
    } else if (key < tree->key) {
        tree->left = insert(tree->left, key);
    } else {
        tree->right = insert(tree->right, key);
    }
    return tree;
}

unsigned mix(unsigned x, int y, unsigned char c, short s, long long wide) {
    struct flags f = {1, 2, 3};
    f.high = x & 31;
    x = (x << 3 | x >> 29) ^ ~y;
    x += y / 7 + y % 4 + x / c - (s >> 2) + f.high * f.low;
    return (x && !y) || wide * 10 >= -5 ? x % 10 : (unsigned)(wide >> 33);
}

double distance(struct point a, const struct point *b) {
    float scale = 0.5f;
    double dx = a.x - b->x, dy = a.y - b->y;
    return dx < 0 ? -dx : (dx * dx + dy * dy) / ratio * scale + calls;
}

const char *describe(int c) {
    switch (c) {
    case RED: return names[0];
    case 1: calls += 2; break;
    case 2: calls *= 3; /* falls through */
    case 3: case 4: puts("few"); break;
    case GREEN: return names[1];
    case BLUE: return names[next_call() % COUNT(names)];
    default: return "none";
    }
    return 0;
}

int total(int n, ...) {
    __builtin_va_list rest;
    __builtin_va_start(rest, n);
    int all[n + 1], i = 0;
    do all[i] = __builtin_va_arg(rest, int);
    while (++i < n);
    __builtin_va_end(rest);
    return sum(all, n);
}

long raw_call(long number) {
    __asm__ volatile("nop # %0" : "+a"(number) : "D"(1), "d"(ticks) : "memory", "cc");
    return number;
}

int (*const handlers[])(const int *, int) = {sum, 0};
#ifdef __cplusplus
}
#endif

int main(int argc, char **argv) {
    int local[10] = {5, 4, 3};
    char text[] = "a string on the stack";
    union word w = {0x3f800000u};
    struct point p = {1.0, 2e3}, q = p;
    node_t copy = root, *tree = insert(&copy, argc);
    if (argc > 1 && strcmp(argv[1], "-h") == 0)
        goto done;
    sort(local, COUNT(local));
    for (unsigned long i = 0; i < strlen(text); i += 2) {
        if (text[i] == ' ')
            continue;
        buffer[i] = text[i] - 'a' + 'A';
        grid[i & 3][argc] += larger(elsewhere, far_table[i]);
    }
    LOG("%d %s %f %p %ld", handlers[0](local, 3), describe(argc), distance(q, &p) + w.f, (void *)first, factorial(5));
    printf("%c\n", w.bytes[3]);
    printf("only text\n");
    own += theirs + (int)p.y + total(2, 1, 2);
    free(tree->left);
done:
    return hidden + tentative;
}
