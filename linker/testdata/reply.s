# Code that takes the addresses of "ok", "no" and "yes".
	.section .rodata.str1.1, "aMS", @progbits, 1
ok:	.string	"ok"
no:	.string	"no"
yes:	.string	"yes"

	.text
	mov	$ok, %edi
	mov	$no, %esi
	mov	$yes, %edx
