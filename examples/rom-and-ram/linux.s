# The two system calls that board.c needs.

	.code64
	.text
	.globl	linux_open, linux_mmap
linux_open:
	mov	$2, %eax
	syscall
	ret
linux_mmap:
	mov	%rcx, %r10		# the kernel takes the fourth argument here
	mov	$9, %eax
	syscall
	ret

	.section .note.GNU-stack, "", @progbits
