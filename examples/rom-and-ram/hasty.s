# Start-up code that neither copies .data nor clears .bss.

	.section .start, "ax"
	.globl	_start
_start:
	jmp	run

	.section .note.GNU-stack, "", @progbits
