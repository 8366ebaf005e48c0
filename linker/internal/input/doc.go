// Package input tells what kind of file some bytes are, and reads what all ELF files share.
// Its sub-packages read each kind: object, archive, library and script.
//
// A compiler works on one source file at a time. It cannot know where the code will lie in memory,
// or where the functions of other files are. So it writes a relocatable object, which has three parts:
//
//   - Sections are runs of bytes, such as code in .text and initialised variables in .data.
//     Each starts at offset 0, and has no address yet.
//   - Symbols are names. A defined symbol is an offset in one of the sections. An undefined one
//     is a name that some other file must define.
//   - Relocations mark the places where the bytes need an address. Each gives the place, the symbol
//     that is meant, a type that says how to compute the value, and a constant called the addend.
//
// The lessons share a few small files, whose sources are in linker/testdata. The libraries libnum.a
// and libnum.so are both made of add.o, limit.o and twice.o. main.o stands for
//
//	int count = 21;
//	void _start(void) { exit(twice(count)); }
//
// where exit is an inline system call. This is all that the linker learns from it:
//
//	section .text: 8b 3d 00 00 00 00 e8 00 00 00 00 89 c7 b8 3c 00 00 00 0f 05
//	section .data: 15 00 00 00
//	symbol _start: at offset 0 of .text
//	symbol count: at offset 0 of .data
//	symbol twice: undefined
//	relocation: offset 2 of .text, R_X86_64_PC32, count, addend -4
//	relocation: offset 7 of .text, R_X86_64_PLT32, twice, addend -4
//
// The four zeros at offset 2 belong to the instruction that loads count, and the four at offset 7
// to the call. Even count needs a relocation, because .text and .data will be moved apart.
// Linking means finding twice, choosing addresses, and filling in those eight bytes. The lesson of
// package writer does the arithmetic, and explains the addend of -4.
//
// Inputs are read where they lie, and not copied. Each is checked once when it is opened, and refused
// if it is damaged, so the passes can trust its indexes and offsets. Only relocation entries are left
// to be checked as they are read.
package input
