# int count = 21;
# void _start(void) { exit(twice(count)); }
	.text
	.globl	_start
_start:	mov	count(%rip), %edi
	call	twice
	mov	%eax, %edi
	mov	$60, %eax		# the system call exit
	syscall

	.data
	.balign	4
	.globl	count
count:	.long	21
