# int add(int a, int b) { return a + b; }
	.text
	.globl	add
	.type	add, @function
add:	.cfi_startproc
	lea	(%rdi,%rsi), %eax
	ret
	.cfi_endproc
