package amd64

import (
	"debug/elf"

	. "glasslink/linker/internal/arch" //lint:ignore ST1001 the formulas then read as in the psABI
)

var (
	pcRelative = Field(S|A|MinusP, 4, Signed)
	throughGOT = Field(G|GOT|A|MinusP, 4, Signed)
	tpOffset   = Field(S|A|MinusTP, 4, Signed).TLS()
)

// relocTypes is the project's one table of x86-64 relocation types. To add a type, add a row: the
// scan, the writer and package reloc all read it. A type needs code as well only if it is relaxed
// (relax.go, relaxtls.go), or if its formula has a term that arch/formula.go lacks.
var relocTypes = []RelocType{
	elf.R_X86_64_NONE: Field(0, 0, Wraps),

	// Absolute addresses.
	elf.R_X86_64_64:  Field(S|A, 8, Wraps).AtLoad(DynPointer),
	elf.R_X86_64_32:  Field(S|A, 4, Unsigned),
	elf.R_X86_64_32S: Field(S|A, 4, Signed),
	elf.R_X86_64_16:  Field(S|A, 2, Either),
	elf.R_X86_64_8:   Field(S|A, 1, Either),

	// PC-relative addresses. A call is PLT32, and L is S unless the function has a PLT entry.
	elf.R_X86_64_PC64:  Field(S|A|MinusP, 8, Wraps),
	elf.R_X86_64_PC32:  pcRelative.AtLoad(DynPCRelative),
	elf.R_X86_64_PC16:  Field(S|A|MinusP, 2, Either),
	elf.R_X86_64_PC8:   Field(S|A|MinusP, 1, Signed),
	elf.R_X86_64_PLT32: Field(L|A|MinusP, 4, Signed),

	// References to the GOT and its slots.
	elf.R_X86_64_GOTPCREL:      throughGOT.Relaxable(),
	elf.R_X86_64_GOTPCRELX:     throughGOT.Relaxable(),
	elf.R_X86_64_REX_GOTPCRELX: throughGOT.Relaxable(),
	elf.R_X86_64_GOT32:         Field(G|A, 4, Signed),
	elf.R_X86_64_GOTPC32:       Field(GOT|A|MinusP, 4, Signed),

	// The large code model (-mcmodel=large), in which no distance is assumed to fit 32 bits.
	elf.R_X86_64_GOT64:      Field(G|A, 8, Wraps),
	elf.R_X86_64_GOTPLT64:   Field(G|A, 8, Wraps),
	elf.R_X86_64_GOTPCREL64: Field(G|GOT|A|MinusP, 8, Wraps),
	elf.R_X86_64_GOTPC64:    Field(GOT|A|MinusP, 8, Wraps),
	elf.R_X86_64_GOTOFF64:   Field(S|A|MinusGOT, 8, Wraps),
	elf.R_X86_64_PLTOFF64:   Field(L|A|MinusGOT, 8, Wraps),

	elf.R_X86_64_SIZE32: Field(Z|A, 4, Unsigned),
	elf.R_X86_64_SIZE64: Field(Z|A, 8, Wraps),

	// Thread-local variables.
	elf.R_X86_64_TLSGD:           throughGOT.TLSThrough(GeneralDynamicSlots).Relaxable(),
	elf.R_X86_64_TLSLD:           throughGOT.TLSThrough(LocalDynamicSlots).Relaxable(),
	elf.R_X86_64_GOTTPOFF:        throughGOT.TLSThrough(TPOffsetSlot).Relaxable(),
	elf.R_X86_64_GOTPC32_TLSDESC: throughGOT.TLSThrough(DescriptorSlots).Relaxable(),
	elf.R_X86_64_TLSDESC_CALL:    Field(0, 0, Wraps).TLS().Relaxable(),
	elf.R_X86_64_DTPOFF32:        Field(S|A|MinusTLS, 4, Signed).TLS().Relaxable(),
	elf.R_X86_64_DTPOFF64:        Field(S|A|MinusTLS, 8, Wraps).TLS().Relaxable().AtLoad(DynModuleOffset),
	elf.R_X86_64_TPOFF32:         tpOffset,
	elf.R_X86_64_TPOFF64:         Field(S|A|MinusTP, 8, Wraps).TLS().AtLoad(DynTPOffset),

	// Work that the linker leaves for the dynamic loader.
	elf.R_X86_64_RELATIVE:  LoaderOnly(DynRelative, 8),
	elf.R_X86_64_IRELATIVE: LoaderOnly(DynIRelative, 8),
	elf.R_X86_64_GLOB_DAT:  LoaderOnly(DynGlobalData, 8),
	elf.R_X86_64_JMP_SLOT:  LoaderOnly(DynJumpSlot, 8),
	elf.R_X86_64_COPY:      LoaderOnly(DynCopy, 0),
	elf.R_X86_64_DTPMOD64:  LoaderOnly(DynModule, 8),
	elf.R_X86_64_TLSDESC:   LoaderOnly(DynDescriptor, 8),

	// These are for x32 and for Intel MPX.
	elf.R_X86_64_RELATIVE64: Unsupported(8),
	elf.R_X86_64_PC32_BND:   Unsupported(4),
	elf.R_X86_64_PLT32_BND:  Unsupported(4),
}

// relocNames names the types that Go's debug/elf does not know, or spells otherwise than the psABI.
var relocNames = map[uint32]string{
	uint32(elf.R_X86_64_JMP_SLOT): "R_X86_64_JUMP_SLOT",
}
