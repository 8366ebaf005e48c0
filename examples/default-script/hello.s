# A whole Linux program, with no library.

	.code64
	.text
	.globl	_start
_start:
	mov	$1, %eax		# write(1, message, 6)
	mov	$1, %edi
	mov	$message, %esi
	mov	$6, %edx
	syscall
	mov	$60, %eax		# exit(0)
	xor	%edi, %edi
	syscall

	.data
	.globl	message
message:
	.ascii	"hello\n"
