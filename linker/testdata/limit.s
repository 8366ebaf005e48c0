# int limit = 100;
	.data
	.balign	4
	.globl	limit
	.type	limit, @object
	.size	limit, 4
limit:	.long	100
