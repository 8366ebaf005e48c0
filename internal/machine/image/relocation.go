package image

import (
	"debug/elf"

	"glasslink/internal/objfile"
)

// Relocation is a place that the dynamic loader has to fill in.
type Relocation struct {
	Slot   uint64
	Type   string // such as "R_X86_64_JUMP_SLOT"
	Kind   Kind
	Symbol string // "" if it names none
	Size   uint64 // of the symbol
	Addend int64  // r_addend; 0 for a REL entry, whose addend is in the slot
	PLT    uint64 // the entry that jumps through Slot, or 0
}

// Kind is what a relocation does, on either architecture.
type Kind uint8

// The kinds of dynamic relocation.
const (
	Relative    Kind = iota // adds the file's bias
	Indirect                // calls a function that chooses the address
	Address                 // a symbol's address: GLOB_DAT, or a pointer in data
	Distance                // from the place to a symbol, in code that is not position-independent
	JumpSlot                // a function's address, perhaps not before its first call
	Copy                    // a library's variable, copied into the program
	ThreadLocal             // a variable's module, or its offset from the thread pointer
)

func describe(machine elf.Machine, number uint32) (name string, kind Kind) {
	// Up to RELATIVE the two architectures number their types alike.
	name, indirect := elf.R_X86_64(number).String(), uint32(elf.R_X86_64_IRELATIVE)
	if machine == elf.EM_386 {
		name, indirect = elf.R_386(number).String(), uint32(elf.R_386_IRELATIVE)
	}
	switch elf.R_X86_64(number) {
	case elf.R_X86_64_RELATIVE:
		return name, Relative
	case elf.R_X86_64(indirect):
		return name, Indirect
	case elf.R_X86_64_64, elf.R_X86_64_GLOB_DAT:
		return name, Address
	case elf.R_X86_64_PC32:
		return name, Distance
	case elf.R_X86_64_JMP_SLOT:
		return name[:len(name)-len("JMP_SLOT")] + "JUMP_SLOT", JumpSlot // as the psABI and readelf spell it
	case elf.R_X86_64_COPY:
		return name, Copy
	}
	return name, ThreadLocal
}

// readRelocations takes the relocations in the tables that are loaded, which are the loader's.
func (im *Image) readRelocations(f *objfile.File) {
	for _, table := range f.RelocationTables() {
		if !table.IsLoaded() {
			continue
		}
		for _, entry := range f.Relocations(table.Index) {
			if entry.Type == 0 { // NONE, on every processor
				continue
			}
			r := Relocation{Slot: entry.Offset}
			r.Type, r.Kind = describe(f.Machine, entry.Type)
			if entry.HasAddend() {
				r.Addend = entry.Addend
			}
			if s := f.SymbolOf(&entry); s != nil && s.Type != elf.STT_SECTION {
				r.Symbol, r.Size = s.Name, s.Size
			}
			im.Relocations = append(im.Relocations, r)
		}
	}
	// RELATIVE has the same number on both architectures.
	name, kind := describe(f.Machine, uint32(elf.R_X86_64_RELATIVE))
	for _, slot := range f.PackedRelocations() {
		im.Relocations = append(im.Relocations, Relocation{Slot: slot, Type: name, Kind: kind})
	}
}
