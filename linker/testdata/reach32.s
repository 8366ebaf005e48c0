# int pair[2];
# Two ways to read pair[1] on i386: by its address, and as -fPIE code does.
	.text
	.globl	_start
_start:	mov	pair+4, %eax
	call	1f			# pushes the address of the next instruction
1:	pop	%ebx
	add	$_GLOBAL_OFFSET_TABLE_+(.-1b), %ebx
	mov	pair@GOTOFF+4(%ebx), %eax

	.data
	.globl	pair
pair:	.long	1, 2
