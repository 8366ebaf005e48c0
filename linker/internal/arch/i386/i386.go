// Package i386 describes 32-bit x86.
//
// Relocations are REL: an entry has no addend, and the addend sits in the bytes to be patched.
// Only calls and jumps can be relative to the instruction, so position-independent code first works
// out the address of the GOT (GOTPC), keeps it in a register, and measures everything from there
// (GOTOFF, GOT32X). The PLT of such code expects that register to be %ebx.
package i386

import (
	"debug/elf"
	"strings"

	. "glasslink/linker/internal/arch" //lint:ignore ST1001 the formulas then read as in the psABI
	"glasslink/linker/internal/elfio"
)

// I386 is the architecture.
var I386 = &Arch{
	Name: "i386", Format: "elf32-i386", Machine: elf.EM_386, Class: elfio.ELF32,
	ImageBase: 0x8048000, Interpreter: "/usr/lib/libc.so.1",
	SearchDirs: strings.Fields(`/usr/local/lib/i386-linux-gnu /lib/i386-linux-gnu /usr/lib/i386-linux-gnu
		/usr/local/lib32 /lib32 /usr/lib32 /usr/local/lib /lib /usr/lib`),
	Padding:     []string{"\x90", "\x66\x90"},
	Relocations: relocations,
	TypeName:    func(relocation uint32) string { return elf.R_386(relocation).String() },
	Rewrite:     rewrite,
	Dynamic: DynamicTypes{
		Word: uint32(elf.R_386_32), Relative: uint32(elf.R_386_RELATIVE), IRelative: uint32(elf.R_386_IRELATIVE),
		Copy: uint32(elf.R_386_COPY), GlobalData: uint32(elf.R_386_GLOB_DAT), JumpSlot: uint32(elf.R_386_JMP_SLOT),
		Module: uint32(elf.R_386_TLS_DTPMOD32), ModuleOffset: uint32(elf.R_386_TLS_DTPOFF32),
		ThreadOffset: uint32(elf.R_386_TLS_TPOFF), NegatedThreadOffset: uint32(elf.R_386_TLS_TPOFF32),
		Descriptor: uint32(elf.R_386_TLS_DESC),
	},
	TextRelocs: true,
	PLT:        plt,
	Unwind:     Unwind{StackPointer: 4, ReturnAddress: 8},
}

func word(formula Formula) Howto { return Field(formula, 4, Wraps) }

var (
	threadOffset        = word(S | A | MinusTP).TLS(0)
	negatedThreadOffset = word(S | A | MinusTP | Negated).TLS(0)
)

var relocations = []Howto{
	elf.R_386_NONE: Field(0, 0, Wraps),

	elf.R_386_32: word(S | A),
	elf.R_386_16: Field(S|A, 2, Either),
	elf.R_386_8:  Field(S|A, 1, Either),

	elf.R_386_PC32:  word(S | A | MinusP),
	elf.R_386_PC16:  Field(S|A|MinusP, 2, Either),
	elf.R_386_PC8:   Field(S|A|MinusP, 1, Signed),
	elf.R_386_PLT32: word(L | A | MinusP),

	elf.R_386_GOT32:  word(G | A).Relaxable(),
	elf.R_386_GOT32X: word(G | A).Relaxable(),
	elf.R_386_GOTOFF: word(S | A | MinusGOT),
	elf.R_386_GOTPC:  word(GOT | A | MinusP),
	elf.R_386_SIZE32: word(Z | A),

	elf.R_386_TLS_GD:        word(G | A).TLS(VariableSlots).Relaxable(),
	elf.R_386_TLS_LDM:       word(G | A).TLS(ModuleSlots).Relaxable(),
	elf.R_386_TLS_IE:        word(G | GOT | A).TLS(ThreadSlot).Relaxable(),
	elf.R_386_TLS_GOTIE:     word(G | A).TLS(ThreadSlot).Relaxable(),
	elf.R_386_TLS_IE_32:     word(G | A).TLS(NegatedThreadSlot).Relaxable(),
	elf.R_386_TLS_GOTDESC:   word(G | A).TLS(DescriptorSlots).Relaxable(),
	elf.R_386_TLS_DESC_CALL: Field(0, 0, Wraps).TLS(0).Relaxable(),
	elf.R_386_TLS_LDO_32:    word(S | A | MinusTLS).TLS(0).Relaxable(),
	elf.R_386_TLS_LE:        threadOffset,
	elf.R_386_TLS_LE_32:     negatedThreadOffset,
}

func plt(branchTracking, pic bool) PLT {
	const hole, endbr32 = "\x00\x00\x00\x00", "\xf3\x0f\x1e\xfb"
	push, jump, base := "\xff\x35"+hole, "\xff\x25"+hole, FromZero
	if pic {
		push, jump, base = "\xff\xb3"+hole, "\xff\xa3"+hole, FromGOT // through %ebx
	}
	slot := func(offset uint64, holds Operand) Hole { return Hole{Offset: offset, Holds: holds, From: base} }
	toHeader := func(offset uint64) Hole { return Hole{Offset: offset, Holds: PLTHeader, From: FromNextInstruction} }
	headerHoles := []Hole{slot(2, LinkMapSlot), slot(8, ResolverSlot)}
	if branchTracking {
		return PLT{
			// push GOT[1]; jmp *GOT[2]; nop
			Header: Stub{Code: push + jump + "\x0f\x1f\x40\x00", Holes: headerHoles},
			// endbr32; push $offset; jmp header; nop
			Lazy: Stub{Code: endbr32 + "\x68" + hole + "\xe9" + hole + "\x66\x90", Holes: []Hole{{Offset: 5, Holds: RelocOffset}, toHeader(10)}},
			// endbr32; jmp *slot; nop
			Direct: Stub{Code: endbr32 + jump + "\x66\x0f\x1f\x44\x00\x00", Holes: []Hole{slot(6, OwnSlot)}},
		}
	}
	return PLT{
		Header: Stub{Code: push + jump + hole, Holes: headerHoles},
		// jmp *slot; push $offset; jmp header
		Lazy:   Stub{Code: jump + "\x68" + hole + "\xe9" + hole, Holes: []Hole{slot(2, OwnSlot), {Offset: 7, Holds: RelocOffset}, toHeader(12)}},
		Resume: 6,
		// jmp *slot; nop
		Direct: Stub{Code: jump + "\x66\x90", Holes: []Hole{slot(2, OwnSlot)}},
	}
}
