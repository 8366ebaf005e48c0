# Code that takes the addresses of "yes" and "look".
	.section .rodata.str1.1, "aMS", @progbits, 1
yes:	.string	"yes"
look:	.string	"look"

	.text
	.globl	_start
_start:	mov	$yes, %edi
	mov	$look, %esi
