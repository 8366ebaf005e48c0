package synthetic

import (
	"debug/elf"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/resolve"
)

// copySpace is the room for the libraries' variables that are copied into an executable.
// relocs/copies.go says why they are.
type copySpace struct {
	writable, readOnly Section
	relocated          []resolve.SymbolID // the copies that have bytes for the loader to fill
}

// newCopies makes .dynbss, which becomes the start of .bss.
func (s *Sections) newCopies() Section { return s.copies.writable }

// newReadOnlyCopies makes the room for constants, which the loader makes read-only once it has filled them.
func (s *Sections) newReadOnlyCopies() Section { return s.copies.readOnly }

func (s *Sections) allocateCopies() {
	s.copies.writable = Section{Name: ".dynbss", Type: elf.SHT_NOBITS, Flags: writable, Align: 1}
	s.copies.readOnly = Section{Name: ".data.rel.ro", Type: elf.SHT_PROGBITS, Flags: writable, Align: 1}
	for _, c := range s.needs.Copies {
		kind, section := Copies, &s.copies.writable
		if c.ReadOnly {
			kind, section = ReadOnlyCopies, &s.copies.readOnly
		}
		offset := section.addVariable(c.Size, c.Align)
		for _, id := range c.Names {
			aux := s.editAux(id)
			aux.Storage, aux.Offset = s.ID(kind), offset
		}
		if c.Size > 0 {
			s.copies.relocated = append(s.copies.relocated, c.Names[0])
		}
	}
}

func (p *Placed) copyRelocs() (list []elfio.Reloc) {
	for _, id := range p.copies.relocated {
		list = append(list, elfio.Reloc{Offset: p.layout.SymbolAddress(id), Type: p.p.Arch.DynamicTypes[arch.DynCopy], Symbol: p.Aux(id).DynSymIndex})
	}
	return list
}
