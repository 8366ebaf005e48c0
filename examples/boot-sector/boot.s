# A boot sector. The BIOS reads the disk's first 512 bytes to address 0x7c00,
# and jumps to the first of them, with the processor in 16-bit real mode.

	.code16
	.text
	.globl	_start
_start:
	xor	%ax, %ax
	mov	%ax, %ds		# addresses count from 0
	cld
	mov	$message, %si		# the linker fills in this address
next:
	lodsb				# load the byte at %si, and step on
	test	%al, %al
	jz	done
	out	%al, $0xe9		# to QEMU's -debugcon, if it has one
	mov	$0x0e, %ah
	xor	%bx, %bx
	int	$0x10			# and to the screen, through the BIOS
	jmp	next
done:
	out	%al, $0xf4		# ends QEMU, if it has isa-debug-exit
halt:
	hlt
	jmp	halt

	.section .rodata
	.globl	message
message:
	.asciz	"Hello from the boot sector\r\n"
