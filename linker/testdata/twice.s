# int twice(int n) { return add(n, n); }
	.text
	.globl	twice
	.type	twice, @function
twice:	.cfi_startproc
	mov	%edi, %esi
	jmp	add
	.cfi_endproc
