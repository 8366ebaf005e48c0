# Start-up code that goes straight to the C code.

	.section .start, "ax"
	.globl	_start
_start:
	jmp	run

	.section .note.GNU-stack, "", @progbits
