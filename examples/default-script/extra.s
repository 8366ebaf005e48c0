# A writable section with a name that first.ld does not mention.

	.section .settings, "aw"
	.globl	volume
volume:
	.long	11
