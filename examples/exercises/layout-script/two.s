	.section .vectors, "a"
	.balign	4
	.skip	0xc, 3

	.text
	.balign	16
	.globl	helper
helper:	.skip	0x12, 0x90

	.data
	.balign	4
	.globl	level
level:	.long	4
