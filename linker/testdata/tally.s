# __thread int hits = 1, misses = 2;
# int *where(void) { return &misses; }, as -fPIC compiles it
	.section .tdata, "awT"
	.balign	4
	.globl	hits, misses
	.type	hits, @object
	.type	misses, @object
hits:	.long	1
misses:	.long	2

	.text
	.globl	where
where:	push	%rax
	.byte	0x66			# the prefixes make the two instructions 16 bytes long
	lea	misses@tlsgd(%rip), %rdi
	.byte	0x66, 0x66, 0x48
	call	__tls_get_addr@PLT
	pop	%rdx
	ret
