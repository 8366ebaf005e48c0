# One reference of each kind: to a library's functions and variable, and to this file's own code.
	.text
	.globl	_start
_start:	call	twice
	mov	add@GOTPCREL(%rip), %rax
	mov	limit(%rip), %edi
	call	helper
	.globl	helper
helper:	ret

	.data
	.balign	8
	.quad	helper
