# The start of a kernel. A Multiboot loader puts each segment at its load
# address, and jumps to _start in 32-bit mode with paging off.

	.code32
	.set	MAGIC, 0x1badb002
	.set	BIG_PAGE, 0x83		# present, writable, 4 MiB

# The loader looks for this header in the file's first 8192 bytes.
# No code refers to it.
	.section .multiboot, "a"
	.balign	4
	.long	MAGIC, 0, -MAGIC	# the three words must add up to 0

# This part runs first. It clears .bss, turns paging on, and jumps to
# the rest of the kernel.
	.section .boot, "ax"
	.globl	_start
_start:
	mov	$bss_start, %edi	# clear .bss
	mov	$bss_end, %ecx
	sub	%edi, %ecx
	sub	$KERNEL_BASE, %edi
	xor	%eax, %eax
	cld
	rep stosb

	mov	$page_directory, %ebx	# an entry for each 4 MiB of addresses
	sub	$KERNEL_BASE, %ebx
	mov	$KERNEL_BASE, %ecx
	shr	$22, %ecx
	movl	$BIG_PAGE, (%ebx)	# map the first 4 MiB of memory at 0,
	movl	$BIG_PAGE, (%ebx,%ecx,4) # and again at KERNEL_BASE

	mov	%ebx, %cr3
	mov	%cr4, %eax
	or	$0x10, %eax		# allow 4 MiB pages
	mov	%eax, %cr4
	mov	%cr0, %eax
	or	$0x80000000, %eax	# turn paging on
	mov	%eax, %cr0
	mov	$higher_half, %eax
	jmp	*%eax

	.text
	.globl	higher_half
higher_half:
	movl	$0, page_directory	# the low addresses are now free for programs
	mov	%ebx, %cr3		# make the processor forget them
	mov	$stack_top, %esp
	call	kernel_main
	xor	%al, %al
	out	%al, $0xf4		# ends QEMU, if it has isa-debug-exit
halt:
	hlt
	jmp	halt

	.bss
	.balign	4096
	.globl	page_directory
page_directory:
	.skip	4096
	.skip	4096			# the stack, which grows down
stack_top:

	.section .note.GNU-stack, "", @progbits
