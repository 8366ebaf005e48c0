// Package amd64 describes x86-64.
//
// An address has 64 bits, but nearly every field in an instruction has 32. Most of this processor's
// relocation types are ways to live with that. There are three ways to put an address in a register:
//
//	mov    $count, %eax         5 bytes; the address must be in the lowest 4 GB
//	lea    count(%rip), %rax    7 bytes; the address must be within 2 GB of the instruction
//	movabs $count, %rax        10 bytes; any address
//
//	$ ld reach.o
//	R_X86_64_32   S + A = 0x402000 + 0x0 = 0x402000: applied
//	R_X86_64_PC32 S + A - P = 0x402000 - 0x4 - 0x401008 = 0xff4: applied
//	R_X86_64_64   S + A = 0x402000 + 0x0 = 0x402000: applied
//
// The compiler must choose before any address is known. By default it assumes that the whole program
// fits in 2 GB, which is called the small code model, and uses one of the first two. The linker checks
// the assumption. With the data moved up to 4 GB, only the third way still works:
//
//	$ ld -Tdata=0x100000000 reach.o
//	R_X86_64_32   S + A = 0x100000000 + 0x0 = 0x100000000: overflowed
//	R_X86_64_PC32 S + A - P = 0x100000000 - 0x4 - 0x401008 = 0xffbfeff4: overflowed
//	R_X86_64_64   S + A = 0x100000000 + 0x0 = 0x100000000: applied
//	relocation truncated to fit: R_X86_64_32 against `count'
//	relocation truncated to fit: R_X86_64_PC32 against `count'
//
// 0xffbfeff4 fits in 32 bits, but the processor would read it as negative. So each type says
// whether its field is signed, and that is the only difference between R_X86_64_32 and R_X86_64_32S.
//
// A shared library or a PIE may be loaded far above 4 GB, so it cannot use the first way at all.
// It uses the second, which needs no patching at load time: either to reach the symbol itself, or, if
// another module may supply the symbol, to reach its slot in the GOT. Any memory operand can be
// relative to %rip, and that makes position-independent code cheap on this processor.
//
// Relocation entries are RELA: the addend is in the entry, and the field holds zeros.
//
// relocations.go is the table of types, and the one file to change for a new type. plt.go has the
// PLT's instructions, and relax.go and relaxtls.go replace instructions with quicker ones.
package amd64
