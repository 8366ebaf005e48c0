# The second object. Unlike those of a.s its sections are aligned, each differently, so gaps appear.
	.text
	.balign 16
	.globl b_function
b_function:
	add b_constant, %ebx
	add b_variable, %ebx
	add b_zero, %ebx
	ret

	.section .rodata
	.balign 8
	.globl b_constant
b_constant: .long 8
	.byte 0xb1, 0xb1

	.data
	.balign 4
	.globl b_variable
b_variable: .long 4
	.byte 0xb2

	.bss
	.balign 32
	.globl b_zero
b_zero:	.zero 40

	.section .note.GNU-stack, "", @progbits
