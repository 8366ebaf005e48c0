# Each function and variable has a section of its own, as -ffunction-sections -fdata-sections ask.
	.section .text._start, "ax"
	.globl	_start
_start:	mov	table(%rip), %eax
	mov	plugin(%rip), %edx

	.section .text.spare, "ax"
spare:	mov	cache(%rip), %eax
	ret

	.section .rodata.table, "a"
table:	.long	7

	.section .bss.cache, "aw", @nobits
cache:	.zero	4096

	.section plugins, "a"
plugin:	.long	1
