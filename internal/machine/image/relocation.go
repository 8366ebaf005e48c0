package image

import (
	"debug/elf"
	"encoding/binary"
)

// Relocation is a place that the dynamic loader has to fill in.
type Relocation struct {
	Slot    uint64
	Type    string // such as "R_X86_64_JUMP_SLOT"
	Kind    Kind
	Symbol  string // "" if it names none
	Version string
	Size    uint64 // of the symbol
	Addend  int64
	PLT     uint64 // the entry that jumps through Slot, or 0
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

// Word reads a pointer of the image's size.
func (im *Image) Word(data []byte) uint64 {
	if im.WordSize == 4 {
		return uint64(binary.LittleEndian.Uint32(data))
	}
	return binary.LittleEndian.Uint64(data)
}

func (im *Image) readRelocations(f *elf.File, dynamic []elf.Symbol) {
	const packedRelative = 19 // SHT_RELR
	word := im.WordSize
	for _, s := range f.Sections {
		size := map[elf.SectionType]uint64{elf.SHT_REL: 2 * word, elf.SHT_RELA: 3 * word, packedRelative: word}[s.Type]
		if size == 0 || s.Flags&elf.SHF_ALLOC == 0 {
			continue
		}
		table, _ := s.Data()
		if s.Type == packedRelative {
			im.unpackRelative(f.Machine, table)
			continue
		}
		for ; uint64(len(table)) >= size; table = table[size:] {
			r, info := Relocation{Slot: im.Word(table)}, im.Word(table[word:])
			symbol, number := elf.R_SYM64(info), elf.R_TYPE64(info)
			if word == 4 {
				symbol, number = elf.R_SYM32(uint32(info)), elf.R_TYPE32(uint32(info))
			}
			if s.Type == elf.SHT_RELA {
				r.Addend = int64(im.Word(table[2*word:]))
			}
			if symbol > 0 && int(symbol) <= len(dynamic) {
				r.Symbol, r.Version, r.Size = dynamic[symbol-1].Name, dynamic[symbol-1].Version, dynamic[symbol-1].Size
			}
			r.Type, r.Kind = describe(f.Machine, number)
			if number != 0 {
				im.Relocations = append(im.Relocations, r)
			}
		}
	}
}

// unpackRelative reads RELR: an even word is an address, and an odd one a bitmap of the words after it.
func (im *Image) unpackRelative(machine elf.Machine, table []byte) {
	var r Relocation
	r.Type, r.Kind = describe(machine, uint32(elf.R_X86_64_RELATIVE))
	for ; uint64(len(table)) >= im.WordSize; table = table[im.WordSize:] {
		entry := im.Word(table)
		if entry&1 == 0 {
			r.Slot = entry
			im.Relocations = append(im.Relocations, r)
			continue
		}
		for bit := uint64(1); bit < 8*im.WordSize; bit++ {
			r.Slot += im.WordSize
			if entry>>bit&1 != 0 {
				im.Relocations = append(im.Relocations, r)
			}
		}
	}
}
