/* Included in every source of every case, to keep them short and quick to compile. */
#ifdef __cplusplus
extern "C" int printf(const char *, ...);
extern "C" int puts(const char *);
#elif !defined __ASSEMBLER__
int printf(const char *, ...);
int puts(const char *);
#endif
