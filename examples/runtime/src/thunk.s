# i386 code cannot read %eip, so position-independent code calls a thunk to learn its own address.
# gcc gives each object a copy in a COMDAT group, and the linker keeps the first that it meets.
# build.sh uses this macro once for each register.

	.macro	thunk register
	.section .text.__x86.get_pc_thunk.\register, "axG", @progbits, __x86.get_pc_thunk.\register, comdat
	.globl	__x86.get_pc_thunk.\register
	.hidden	__x86.get_pc_thunk.\register
	.type	__x86.get_pc_thunk.\register, @function
__x86.get_pc_thunk.\register:
	mov	(%esp), %e\register	# the return address
	ret
	.section .note.GNU-stack, "", @progbits
	.endm
