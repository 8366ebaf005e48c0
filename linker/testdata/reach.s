# Three ways to put the address of count in a register.
	.text
	.globl	_start
_start:	mov	$count, %eax
	lea	count(%rip), %rax
	movabs	$count, %rax

	.data
	.globl	count
count:	.long	21
