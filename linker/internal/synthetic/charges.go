package synthetic

import (
	"debug/elf"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/resolve"
)

// This file says whom the bytes of the tables are for, so that "glasslink size" can tell what would go with each.

// ChargeSymbols calls charge for each run of bytes that a table holds for one symbol.
func (s *Sections) ChargeSymbols(charge func(id resolve.SymbolID, bytes uint64, isLoaded bool)) {
	const hashWord = 4
	for _, id := range s.copies.relocated {
		charge(id, s.relocSize(), true)
	}
	for kind, section := range s.all {
		if section.symbolAt == nil || section.EntrySize == 0 {
			continue
		}
		for i := range int(section.Size / section.EntrySize) {
			id, bytes := section.symbolAt(i), section.EntrySize
			if id == resolve.None {
				continue
			}
			switch Kind(kind) {
			case SymTab:
				bytes += uint64(len(s.symtabName(id))) + 1
			case DynSym:
				bytes += uint64(len(resolve.BareName(s.p.Name(id)))) + 1
				if s.Has(SysVHash) {
					bytes += hashWord
				}
				if s.Has(GNUHash) && s.p.IsGlobal(id) && s.isHashed(id) {
					bytes += hashWord
				}
			case GOT:
				if reloc := s.got.words[i].reloc; reloc != arch.NotDynamic && (reloc != arch.DynRelative || len(s.packed) == 0) {
					bytes += s.relocSize()
				}
			}
			charge(id, bytes, section.Flags&elf.SHF_ALLOC != 0)
		}
	}
}

// DynamicRelocs gives the entries of .rela.dyn once they are written, in lists of rising addresses, and the size of one.
func (p *Placed) DynamicRelocs() (lists [][]elfio.Reloc, size uint64) {
	return p.dynamicRelocs, p.relocSize()
}
