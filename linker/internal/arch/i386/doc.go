// Package i386 describes 32-bit x86. It differs from x86-64 in two ways that matter to a linker.
//
// First, its relocation entries are REL, and have no addend. The assembler leaves the addend in the
// field itself, and the linker reads it from there before overwriting it. A 32-bit field is as wide
// as an address, so its value always fits.
//
// Second, only calls and jumps can be relative to the program counter. An instruction that reads data
// needs a whole address, or an offset from a register. So position-independent code first finds its
// own address, by making a call and reading the return address. It adds the distance from there to
// the GOT, keeps the sum in a register, and measures its data from that.
//
// reach32.o reads pair[1], first by its address and then in the position-independent way:
//
//	    mov  pair+4, %eax
//	    call 1f
//	1:  pop  %ebx                                   # the address of this instruction
//	    add  $_GLOBAL_OFFSET_TABLE_+(.-1b), %ebx    # the address of the GOT
//	    mov  pair@GOTOFF+4(%ebx), %eax
//
//	$ ld -m elf_i386 -z norelro reach32.o
//	R_386_32     04 00 00 00 becomes 10 a0 04 08
//	  S + A = 0x804a00c + 0x4 = 0x804a010
//	R_386_GOTPC  03 00 00 00 becomes f6 0f 00 00
//	  GOT + A - P = 0x804a000 + 0x3 - 0x804900d = 0xff6
//	R_386_GOTOFF 04 00 00 00 becomes 10 00 00 00
//	  S + A - GOT = 0x804a00c + 0x4 - 0x804a000 = 0x10
//
// The 4 in the first and last fields is the offset of pair[1]. The 3 in the second is there because
// %ebx points 3 bytes before that field. The last two values are distances, so they hold wherever the
// program is loaded. Here the GOT serves only as a point to measure from, and no slot is read.
//
// The PLT of position-independent code has the same trouble, so it expects its caller to have left the
// GOT's address in %ebx.
//
// relocations.go is the table of types, and the one file to change for a new type.
package i386
