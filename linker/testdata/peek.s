# extern int limit;
# int peek(void) { return limit; }, as -fPIC compiles it
	.text
	.globl	peek
peek:	mov	limit@GOTPCREL(%rip), %rax
	mov	(%rax), %eax
	ret
