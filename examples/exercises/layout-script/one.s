# Only the sizes and alignments matter here.

	.text
	.globl	_start
_start:	.skip	0x25, 0x90

	.section .rodata
	.balign	8
	.skip	0xb, 1

	.data
	.balign	4
	.skip	6, 2

	.bss
	.balign	16
	.skip	0x30
