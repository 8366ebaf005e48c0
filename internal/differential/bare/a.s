# The first of the two objects that every case in the mode "bare" has. Together they exit with 42,
# which is a sum of words from each one's .rodata, .data and .bss.
	.text
	.globl _start
_start:	mov a_constant, %ebx
	add a_variable, %ebx
	add a_zero, %ebx
	call b_function
.if .Lbits == 64
	mov %ebx, %edi
	mov $60, %eax
	syscall
.else
	mov $1, %eax
	int $0x80
.endif

	.section .rodata
	.globl a_constant
a_constant: .long 20
	.byte 0xa1

	.data
	.globl a_variable
a_variable: .long 10
	.byte 0xa2, 0xa2, 0xa2

	.bss
	.globl a_zero
a_zero:	.zero 6

	.section .note.GNU-stack, "", @progbits
