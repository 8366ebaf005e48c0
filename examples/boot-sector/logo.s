# Room for a picture: 6 rows of 80 characters.

	.section .rodata
	.globl	logo
logo:
	.fill	6 * 80, 1, '#'
	.size	logo, . - logo
