package objfile

import (
	"cmp"
	"debug/elf"
	"slices"
	"sort"

	"glasslink/linker/reloc"
)

// Relocation is one entry of a .rel or .rela section.
type Relocation struct {
	Record
	// Table is the index of the relocation section, and Index the entry's place in it.
	Table, Index int
	// Offset is r_offset: an offset into Target in an object, an address in a linked file.
	Offset uint64
	Type   uint32
	// SymbolIndex counts in the symbol table that the relocation section links to.
	SymbolIndex int
	// Addend is r_addend or, for a REL entry, the number found in the bytes to be patched.
	Addend int64
	// Target is the index of the section to be patched, or 0. The field is Size bytes at Place in it.
	// Size is 0 for a type that patches no field, and for an unknown type.
	Target      int
	Place, Size uint64
}

// HasAddend reports whether the entry carries its own addend (RELA) or leaves it in the field (REL).
func (r *Relocation) HasAddend() bool { return r.Field("r_addend").Size != 0 }

// IsRelocations reports whether the section is a table of relocation entries.
func (s *Section) IsRelocations() bool { return s.Type == elf.SHT_REL || s.Type == elf.SHT_RELA }

// RelocationTables lists the relocation sections. In a valid file they never overlap, so the list ends
// once their sizes add up to more than the file.
func (f *File) RelocationTables() []*Section {
	var tables []*Section
	room := len(f.Data)
	for i := range f.Sections {
		if s := &f.Sections[i]; s.IsRelocations() {
			room -= len(s.Data)
			if room < 0 {
				break
			}
			tables = append(tables, s)
		}
	}
	return tables
}

// Relocations is every entry of the relocation section with that index.
func (f *File) Relocations(table int) []Relocation {
	s := f.Section(table)
	relocations, done := f.relocations[table]
	if done || !s.IsRelocations() {
		return relocations
	}
	records := f.records(s, s.entryLayout())
	relocations = make([]Relocation, len(records))
	target := f.Section(int(s.Info))
	for i, record := range records {
		r := Relocation{Record: record, Table: table, Index: i, Offset: record.Get("r_offset")}
		r.SymbolIndex, r.Type = f.splitInfo(record.Get("r_info"))
		t, _ := reloc.Lookup(f.Machine, r.Type)
		r.Size = uint64(t.Width)
		if f.Type == elf.ET_REL {
			r.Target, r.Place = target.Index, r.Offset
		} else {
			if r.Offset-target.Address >= target.Size || target.Flags&elf.SHF_ALLOC == 0 {
				target = cmp.Or(f.SectionAt(r.Offset), &Section{})
			}
			r.Target, r.Place = target.Index, r.Offset-target.Address
		}
		if s.Type == elf.SHT_RELA {
			r.Addend = SignExtend(record.Get("r_addend"), f.WordSize())
		} else {
			r.Addend = SignExtend(number(f.Order, clip(target.Data, r.Place, r.Size)), r.Size)
		}
		relocations[i] = r
	}
	f.relocations[table] = relocations
	return relocations
}

// Relocation is one entry of a relocation section, or nil if there is no such entry.
func (f *File) Relocation(table, index int) *Relocation {
	if relocations := f.Relocations(table); index >= 0 && index < len(relocations) {
		return &relocations[index]
	}
	return nil
}

// PackedRelocations lists the addresses in .relr.dyn, each of which stands for a RELATIVE relocation.
// In that table an even word is an address, and an odd word is a bitmap of the words that follow it.
func (f *File) PackedRelocations() []uint64 {
	s := f.SectionOfType(shtRelr)
	if s == nil {
		return nil
	}
	var addresses []uint64
	var address uint64
	word := f.WordSize()
	for table := s.Data; uint64(len(table)) >= word; table = table[word:] {
		entry := number(f.Order, table[:word])
		if entry&1 == 0 {
			address = entry
			addresses = append(addresses, address)
			continue
		}
		for bit := uint64(1); bit < 8*word; bit++ {
			address += word
			if entry>>bit&1 != 0 {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

func (f *File) splitInfo(info uint64) (symbol int, kind uint32) {
	if f.Is64 {
		return int(elf.R_SYM64(info)), elf.R_TYPE64(info)
	}
	return int(elf.R_SYM32(uint32(info))), elf.R_TYPE32(uint32(info))
}

// SymbolOf is the symbol that a relocation refers to, or nil if its index is out of range.
func (f *File) SymbolOf(r *Relocation) *Symbol {
	return f.Symbol(int(f.Section(r.Table).Link), r.SymbolIndex)
}

// RelocationsOf is the relocations that patch a section, in the order of their places.
func (f *File) RelocationsOf(section int) []Relocation {
	if len(f.bySection) == 0 {
		for _, table := range f.RelocationTables() {
			for _, r := range f.Relocations(table.Index) {
				f.bySection[r.Target] = append(f.bySection[r.Target], r)
			}
		}
		f.bySection[0] = nil
		for _, list := range f.bySection {
			slices.SortStableFunc(list, func(a, b Relocation) int { return cmp.Compare(a.Place, b.Place) })
		}
	}
	return f.bySection[section]
}

// RelocationsBetween is the relocations of a section whose places are at least start and less than end.
func (f *File) RelocationsBetween(section int, start, end uint64) []Relocation {
	list := f.RelocationsOf(section)
	list = list[sort.Search(len(list), func(i int) bool { return list[i].Place >= start }):]
	return list[:sort.Search(len(list), func(i int) bool { return list[i].Place >= end })]
}

// RelocationAt is the relocation whose field covers an offset of a section, or nil.
func (f *File) RelocationAt(section int, offset uint64) *Relocation {
	list := f.RelocationsBetween(section, offset-min(offset, 7), offset+1)
	for i := range list {
		if offset-list[i].Place < list[i].Size {
			return &list[i]
		}
	}
	return nil
}

// RelocationName is the psABI's name for a relocation type.
func (f *File) RelocationName(kind uint32) string {
	t, _ := reloc.Lookup(f.Machine, kind)
	return t.Name
}
