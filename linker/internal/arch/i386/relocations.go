package i386

import (
	"debug/elf"

	. "glasslink/linker/internal/arch" //lint:ignore ST1001 the formulas then read as in the psABI
)

// word makes a type whose field is as wide as an address.
func word(formula Formula) RelocType { return Field(formula, 4, Wraps) }

var (
	tpOffset        = word(S | A | MinusTP).TLS()
	negatedTPOffset = word(S | A | MinusTP | Negated).TLS()
)

// relocTypes is the project's one table of i386 relocation types. To add a type, add a row: the
// scan, the writer and package reloc all read it. A type needs code as well only if it is relaxed
// (relax.go, relaxtls.go), or if its formula has a term that arch/formula.go lacks.
var relocTypes = []RelocType{
	elf.R_386_NONE: Field(0, 0, Wraps),

	// Absolute addresses.
	elf.R_386_32: word(S | A).AtLoad(DynPointer),
	elf.R_386_16: Field(S|A, 2, EitherOf32),
	elf.R_386_8:  Field(S|A, 1, EitherOf32),

	// PC-relative addresses. L is S unless the function has a PLT entry.
	elf.R_386_PC32:  word(S | A | MinusP).AtLoad(DynPCRelative),
	elf.R_386_PC16:  Field(S|A|MinusP, 2, EitherOf32),
	elf.R_386_PC8:   Field(S|A|MinusP, 1, SignedOf32),
	elf.R_386_PLT32: word(L | A | MinusP),

	// References to the GOT, and distances from it.
	elf.R_386_GOT32:  word(G | A).Relaxable(),
	elf.R_386_GOT32X: word(G | A).Relaxable(),
	elf.R_386_GOTOFF: word(S | A | MinusGOT),
	elf.R_386_GOTPC:  word(GOT | A | MinusP),

	elf.R_386_SIZE32: word(Z | A),

	// Thread-local variables.
	elf.R_386_TLS_GD:        word(G | A).TLSThrough(GeneralDynamicSlots).Relaxable(),
	elf.R_386_TLS_LDM:       word(G | A).TLSThrough(LocalDynamicSlots).Relaxable(),
	elf.R_386_TLS_IE:        word(G | GOT | A).TLSThrough(TPOffsetSlot).Relaxable(),
	elf.R_386_TLS_GOTIE:     word(G | A).TLSThrough(TPOffsetSlot).Relaxable(),
	elf.R_386_TLS_IE_32:     word(G | A).TLSThrough(NegatedTPOffsetSlot).Relaxable(),
	elf.R_386_TLS_GOTDESC:   word(G | A).TLSThrough(DescriptorSlots).Relaxable(),
	elf.R_386_TLS_DESC_CALL: Field(0, 0, Wraps).TLS().Relaxable(),
	elf.R_386_TLS_LDO_32:    word(S | A | MinusTLS).TLS().Relaxable(),
	elf.R_386_TLS_LE:        tpOffset,
	elf.R_386_TLS_LE_32:     negatedTPOffset,

	// Work that the linker leaves for the dynamic loader.
	elf.R_386_RELATIVE:     LoaderOnly(DynRelative, 4),
	elf.R_386_IRELATIVE:    LoaderOnly(DynIRelative, 4),
	elf.R_386_GLOB_DAT:     LoaderOnly(DynGlobalData, 4),
	elf.R_386_JMP_SLOT:     LoaderOnly(DynJumpSlot, 4),
	elf.R_386_COPY:         LoaderOnly(DynCopy, 0),
	elf.R_386_TLS_DTPMOD32: LoaderOnly(DynModule, 4),
	elf.R_386_TLS_DTPOFF32: LoaderOnly(DynModuleOffset, 4),
	elf.R_386_TLS_TPOFF:    LoaderOnly(DynTPOffset, 4),
	elf.R_386_TLS_TPOFF32:  LoaderOnly(DynNegatedTPOffset, 4),
	elf.R_386_TLS_DESC:     LoaderOnly(DynDescriptor, 4),

	// GNU compilers do not emit these.
	elf.R_386_32PLT:        Unsupported(4),
	elf.R_386_TLS_GD_32:    Unsupported(4).TLS(),
	elf.R_386_TLS_GD_PUSH:  Unsupported(4).TLS(),
	elf.R_386_TLS_GD_CALL:  Unsupported(4).TLS(),
	elf.R_386_TLS_GD_POP:   Unsupported(4).TLS(),
	elf.R_386_TLS_LDM_32:   Unsupported(4).TLS(),
	elf.R_386_TLS_LDM_PUSH: Unsupported(4).TLS(),
	elf.R_386_TLS_LDM_CALL: Unsupported(4).TLS(),
	elf.R_386_TLS_LDM_POP:  Unsupported(4).TLS(),
}

// relocNames names the types that Go's debug/elf does not know, or spells otherwise than the psABI.
var relocNames = map[uint32]string{
	uint32(elf.R_386_JMP_SLOT): "R_386_JUMP_SLOT",
}
