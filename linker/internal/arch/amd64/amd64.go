// Package amd64 describes x86-64.
//
// Addresses have 64 bits, but most fields in instructions have 32. Code reaches its neighbours by
// their distance from the next instruction (S + A - P, where the addend -4 steps over the field
// itself), which is the same wherever the program is loaded. A 32-bit absolute address works only
// in a program at fixed addresses in the lowest 2 GB. Relocations are RELA: the addend is in the
// entry, and the bytes to be patched are zeros.
package amd64

import (
	"debug/elf"
	"strings"

	. "glasslink/linker/internal/arch" //lint:ignore ST1001 the formulas then read as in the psABI
	"glasslink/linker/internal/elfio"
)

// X86_64 is the architecture.
var X86_64 = &Arch{
	Name: "x86-64", Format: "elf64-x86-64", Machine: elf.EM_X86_64, Class: elfio.ELF64, Rela: true,
	ImageBase: 0x400000, Interpreter: "/lib/ld64.so.1",
	SearchDirs: strings.Fields(`/usr/local/lib/x86_64-linux-gnu /lib/x86_64-linux-gnu /usr/lib/x86_64-linux-gnu
		/usr/local/lib64 /lib64 /usr/lib64 /usr/local/lib /lib /usr/lib`),
	Padding: []string{
		"\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00", "\x66\x0f\x1f\x44\x00\x00",
		"\x0f\x1f\x80\x00\x00\x00\x00", "\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
		"\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
	},
	Relocations: relocations,
	TypeName:    func(relocation uint32) string { return elf.R_X86_64(relocation).String() },
	Rewrite:     rewrite,
	Dynamic: DynamicTypes{
		Word: uint32(elf.R_X86_64_64), Relative: uint32(elf.R_X86_64_RELATIVE), IRelative: uint32(elf.R_X86_64_IRELATIVE),
		Copy: uint32(elf.R_X86_64_COPY), GlobalData: uint32(elf.R_X86_64_GLOB_DAT), JumpSlot: uint32(elf.R_X86_64_JMP_SLOT),
		Module: uint32(elf.R_X86_64_DTPMOD64), ModuleOffset: uint32(elf.R_X86_64_DTPOFF64),
		ThreadOffset: uint32(elf.R_X86_64_TPOFF64), Descriptor: uint32(elf.R_X86_64_TLSDESC),
	},
	PLT:    plt,
	Unwind: Unwind{StackPointer: 7, ReturnAddress: 16},
}

var (
	relative     = Field(S|A|MinusP, 4, Signed)
	throughGOT   = Field(G|GOT|A|MinusP, 4, Signed)
	threadOffset = Field(S|A|MinusTP, 4, Signed).TLS(0)
)

var relocations = []Howto{
	elf.R_X86_64_NONE: Field(0, 0, Wraps),

	elf.R_X86_64_64:  Field(S|A, 8, Wraps),
	elf.R_X86_64_32:  Field(S|A, 4, Unsigned),
	elf.R_X86_64_32S: Field(S|A, 4, Signed),
	elf.R_X86_64_16:  Field(S|A, 2, Either),
	elf.R_X86_64_8:   Field(S|A, 1, Either),

	elf.R_X86_64_PC64:  Field(S|A|MinusP, 8, Wraps),
	elf.R_X86_64_PC32:  relative,
	elf.R_X86_64_PC16:  Field(S|A|MinusP, 2, Either),
	elf.R_X86_64_PC8:   Field(S|A|MinusP, 1, Signed),
	elf.R_X86_64_PLT32: Field(L|A|MinusP, 4, Signed),

	elf.R_X86_64_GOTPCREL:      throughGOT.Relaxable(),
	elf.R_X86_64_GOTPCRELX:     throughGOT.Relaxable(),
	elf.R_X86_64_REX_GOTPCRELX: throughGOT.Relaxable(),
	elf.R_X86_64_GOT32:         Field(G|A, 4, Signed),
	elf.R_X86_64_GOTPC32:       Field(GOT|A|MinusP, 4, Signed),

	// The large code model.
	elf.R_X86_64_GOT64:      Field(G|A, 8, Wraps),
	elf.R_X86_64_GOTPLT64:   Field(G|A, 8, Wraps),
	elf.R_X86_64_GOTPCREL64: Field(G|GOT|A|MinusP, 8, Wraps),
	elf.R_X86_64_GOTPC64:    Field(GOT|A|MinusP, 8, Wraps),
	elf.R_X86_64_GOTOFF64:   Field(S|A|MinusGOT, 8, Wraps),
	elf.R_X86_64_PLTOFF64:   Field(L|A|MinusGOT, 8, Wraps),

	elf.R_X86_64_SIZE32: Field(Z|A, 4, Unsigned),
	elf.R_X86_64_SIZE64: Field(Z|A, 8, Wraps),

	elf.R_X86_64_TLSGD:           throughGOT.TLS(VariableSlots).Relaxable(),
	elf.R_X86_64_TLSLD:           throughGOT.TLS(ModuleSlots).Relaxable(),
	elf.R_X86_64_GOTTPOFF:        throughGOT.TLS(ThreadSlot).Relaxable(),
	elf.R_X86_64_GOTPC32_TLSDESC: throughGOT.TLS(DescriptorSlots).Relaxable(),
	elf.R_X86_64_TLSDESC_CALL:    Field(0, 0, Wraps).TLS(0).Relaxable(),
	elf.R_X86_64_DTPOFF32:        Field(S|A|MinusTLS, 4, Signed).TLS(0).Relaxable(),
	elf.R_X86_64_DTPOFF64:        Field(S|A|MinusTLS, 8, Wraps).TLS(0).Relaxable(),
	elf.R_X86_64_TPOFF32:         threadOffset,
	elf.R_X86_64_TPOFF64:         Field(S|A|MinusTP, 8, Wraps).TLS(0),
}

func plt(branchTracking, _ bool) PLT {
	const hole, endbr64 = "\x00\x00\x00\x00", "\xf3\x0f\x1e\xfa"
	at := func(offset uint64, holds Operand) Hole {
		return Hole{Offset: offset, Holds: holds, From: FromNextInstruction}
	}
	// push GOT[1]; jmp *GOT[2]; nop
	header := Stub{Code: "\xff\x35" + hole + "\xff\x25" + hole + "\x0f\x1f\x40\x00", Holes: []Hole{at(2, LinkMapSlot), at(8, ResolverSlot)}}
	if branchTracking {
		return PLT{
			Header: header,
			// endbr64; push $index; jmp header; nop
			Lazy: Stub{Code: endbr64 + "\x68" + hole + "\xe9" + hole + "\x66\x90", Holes: []Hole{{Offset: 5, Holds: RelocIndex}, at(10, PLTHeader)}},
			// endbr64; jmp *slot; nop
			Direct: Stub{Code: endbr64 + "\xff\x25" + hole + "\x66\x0f\x1f\x44\x00\x00", Holes: []Hole{at(6, OwnSlot)}},
		}
	}
	return PLT{
		Header: header,
		// jmp *slot; push $index; jmp header
		Lazy:   Stub{Code: "\xff\x25" + hole + "\x68" + hole + "\xe9" + hole, Holes: []Hole{at(2, OwnSlot), {Offset: 7, Holds: RelocIndex}, at(12, PLTHeader)}},
		Resume: 6,
		// jmp *slot; nop
		Direct: Stub{Code: "\xff\x25" + hole + "\x66\x90", Holes: []Hole{at(2, OwnSlot)}},
	}
}
