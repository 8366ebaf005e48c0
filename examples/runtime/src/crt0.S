/* The program's entry point. The kernel starts it with argc on top of the stack, then the argv
   pointers, a null, the environment's pointers, a null, and the auxiliary vector. */

	.text
	.globl	_start
	.type	_start, @function
_start:
	xor	%ebp, %ebp		/* no caller: a backtrace ends here */
#ifdef __x86_64__
	mov	$main, %edi
	pop	%rsi			/* argc */
	mov	%rsp, %rdx		/* argv */
	and	$-16, %rsp		/* the ABI wants 16-byte alignment at a call */
#else
	pop	%eax			/* argc */
	mov	%esp, %ecx		/* argv */
	and	$-16, %esp		/* the ABI wants 16-byte alignment at a call, */
	push	%ebp			/* so pad the three arguments to four */
	push	%ecx
	push	%eax
	push	$main
#endif
	call	__libc_start_main
	hlt				/* never reached */
	.size	_start, . - _start

	.section .note.GNU-stack, "", @progbits	/* the stack need not be executable */
