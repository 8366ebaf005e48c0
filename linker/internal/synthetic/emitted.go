package synthetic

import (
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// --emit-relocs keeps the relocations in the finished program, although they have been applied. A kernel
// that moves itself at boot reads them, and so does a tool that rearranges the code.

// addEmittedTables makes a table for each live section that has relocations. The layout joins those of
// one output section, and writer/emitted.go fills them.
func (s *Sections) addEmittedTables() {
	if o := s.p.Options; !o.EmitRelocs || o.Kind == record.Relocatable {
		return
	}
	s.Emitted = map[resolve.SectionID]resolve.SectionID{}
	for _, f := range s.p.Objects {
		for i, fate := range s.selection.FatesOf(f) {
			if count := f.Object.Relocs(i).Count; fate.Live() && count > 0 {
				s.Emitted[f.SectionID(i)] = s.ID(s.add(s.relocTable(f.Object.SectionName(i), count)))
			}
		}
	}
	s.indexSymbols()
}

// RelocTableName gives the name of the table of an output section's relocations.
func (s *Sections) RelocTableName(output string) string { return s.relocTable(output, 0).Name }

// indexSymbols finds each input symbol's index among the entries of .symtab, for relocations to name.
func (s *Sections) indexSymbols() {
	s.symtab.indexes = make([]uint32, s.p.NumSymbols)
	for i, entry := range s.symtab.entries {
		if entry.id >= 0 && !s.isNullSymbol(entry.id) {
			s.symtab.indexes[entry.id] = uint32(i)
		}
	}
}

// SymTabIndex gives a symbol's index in .symtab, or 0 if it has none. It serves ld -r and --emit-relocs.
func (p *Placed) SymTabIndex(id resolve.SymbolID) uint32 {
	if index := p.symtab.indexes[id]; index != 0 {
		return index + uint32(len(p.layout.SectionSymbols()))
	}
	return 0
}
