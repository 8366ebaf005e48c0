// Package writer is the last pass. It copies each section into the output file, and applies the
// section's relocations: it patches each reference with the address that the layout chose.
//
// A relocation's type names a formula, which is made of three numbers:
//
//	S  the address of the symbol
//	A  the addend, a constant in the relocation entry
//	P  the place: the address of the field that is being patched
//
// An absolute reference stores S + A, the address itself. A PC-relative reference stores S + A - P,
// the distance from the field to the symbol. The processor adds that distance to the program counter,
// so the same bytes work wherever the program is loaded. The linker need not understand the
// instruction. It computes the value, checks that it fits, and stores it, least significant byte first.
//
// main.o has two relocations, at offsets 2 and 7 of its .text, each with the addend -4. The layout put
// that section at 0x401000, count at 0x403000 and twice at 0x401014:
//
//	$ ld main.o libnum.a
//	count S + A - P = 0x403000 - 0x4 - 0x401002 = 0x1ffa, stored as fa 1f 00 00
//	twice S + A - P = 0x401014 - 0x4 - 0x401007 = 0x9, stored as 09 00 00 00
//
//	0x401000: mov 0x1ffa(%rip),%edi  # 0x403000
//	0x401006: callq 0x401014
//
// Why is the addend -4? The call is one byte of opcode and then the 4-byte field, at 0x401007. But by
// the time the processor adds the distance, the program counter has moved on to the next instruction,
// 4 bytes past the field's start. The assembler allows for that with the addend. The next instruction
// is 11 bytes into the section, and 11 + 9 is 20, which is where twice begins.
//
// The call's type is R_X86_64_PLT32, whose formula is L + A - P, where L is the symbol's PLT entry.
// twice is linked into the same executable and has no such entry, so L is S.
//
// Read writer.go, and then relocateSection, evaluate and patch in relocate.go. The formulas are in
// arch/formula.go, and each processor's relocations.go gives the formula of each type.
package writer
