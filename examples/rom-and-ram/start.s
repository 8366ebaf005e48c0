# The first code to run. RAM holds junk, and C expects its variables to have
# their values. The script defines the five names that say where they are.

	.code64
	.section .start, "ax"
	.globl	_start
_start:
	mov	%rdi, %rdx		# keep the board's output function

	mov	$data_load, %esi	# copy .data from ROM to RAM
	mov	$data_start, %edi
	mov	$data_end, %ecx
	sub	%edi, %ecx
	rep movsb

	mov	$bss_start, %edi	# clear .bss
	mov	$bss_end, %ecx
	sub	%edi, %ecx
	xor	%eax, %eax
	rep stosb

	mov	%rdx, %rdi
	jmp	run

	.section .note.GNU-stack, "", @progbits
