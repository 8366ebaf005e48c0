package synthetic

import (
	"cmp"
	"debug/elf"
	"slices"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
)

// newDynRelocs makes .rela.dyn: the relocations that the loader applies before the program starts.
// They patch GOT slots and pointers in data, and fill the copies of libraries' variables.
func (s *Sections) newDynRelocs() Section {
	if !s.p.Dynamic {
		return Section{}
	}
	section := s.relocTable(".dyn", s.needs.NumDynamic+s.got.numRelocs()+len(s.copies.relocated)-len(s.packed))
	section.Flags, section.Link, section.write = readOnly, s.ID(DynSym), (*Placed).writeDynRelocs
	return section
}

// relocTable makes a table of some relocations. Its name starts with .rela, or with .rel on i386.
func (s *Sections) relocTable(suffix string, count int) Section {
	section := Section{Name: ".rel" + suffix, Type: elf.SHT_REL, Align: s.word, EntrySize: s.relocSize(), Size: uint64(count) * s.relocSize()}
	if s.p.Arch.Rela {
		section.Name, section.Type = ".rela"+suffix, elf.SHT_RELA
	}
	return section
}

func (s *Sections) relocSize() uint64 { return s.p.Arch.Class.RelocSize(s.p.Arch.Rela) }

// writeDynRelocs writes the entries in the order that suits the loader. RELATIVE ones come first,
// since it has a quick loop for them. IFUNCs come last, since their resolvers may use the rest.
func (p *Placed) writeDynRelocs(out []byte) {
	types := &p.p.Arch.DynamicTypes
	lists := slices.DeleteFunc(slices.Clone(p.dynamicRelocs), func(list []elfio.Reloc) bool { return len(list) == 0 })
	slices.SortFunc(lists, func(a, b []elfio.Reloc) int { return cmp.Compare(a[0].Offset, b[0].Offset) })
	var bySymbol, ifuncs []elfio.Reloc
	w := p.writer(out)
	for _, list := range lists {
		for _, r := range list {
			switch r.Type {
			case types[arch.DynRelative]:
				w.Reloc(r)
			case types[arch.DynIRelative]:
				ifuncs = append(ifuncs, r)
			default:
				bySymbol = append(bySymbol, r)
			}
		}
	}
	// The loader remembers its last lookup, so the entries for one symbol go together.
	slices.SortFunc(bySymbol, func(a, b elfio.Reloc) int {
		return cmp.Or(cmp.Compare(a.Symbol, b.Symbol), cmp.Compare(a.Offset, b.Offset))
	})
	for _, r := range slices.Concat(bySymbol, p.copyRelocs(), ifuncs) {
		w.Reloc(r)
	}
}

// numRelative counts the RELATIVE entries.
func (p *Placed) numRelative() (count uint64) {
	for _, list := range p.dynamicRelocs {
		for i := range list {
			if list[i].Type == p.p.Arch.DynamicTypes[arch.DynRelative] {
				count++
			}
		}
	}
	return count
}
