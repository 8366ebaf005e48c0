package objfile

import (
	"cmp"
	"debug/elf"
	"slices"
	"sort"
)

// Symbol is one entry of a symbol table.
type Symbol struct {
	Record
	// Table is the index of the symbol table's section, and Index the entry's place in it.
	Table, Index int
	// Name is the section's name for a section symbol, which has none of its own.
	Name        string
	Value, Size uint64
	Bind        elf.SymBind
	Type        elf.SymType
	Visibility  elf.SymVis
	// Shndx is st_shndx as written: a section's index, or UNDEF, ABS or COMMON.
	Shndx elf.SectionIndex
	// Section is the index of the section that holds the symbol, or 0 if none does.
	Section int
}

// IsDefined reports whether the file defines the symbol rather than only using it.
func (s *Symbol) IsDefined() bool { return s.Shndx != elf.SHN_UNDEF }

// IsCommon reports whether the symbol asks the linker for space, as `int x;` does under -fcommon.
func (s *Symbol) IsCommon() bool { return s.Shndx == elf.SHN_COMMON }

// SymbolTable is the index of .symtab, or of .dynsym in a stripped file, or 0.
func (f *File) SymbolTable() int {
	if s := cmp.Or(f.SectionOfType(elf.SHT_SYMTAB), f.SectionOfType(elf.SHT_DYNSYM)); s != nil {
		return s.Index
	}
	return 0
}

// Symbols is every entry of the symbol table in that section, the null entry included.
func (f *File) Symbols(table int) []Symbol {
	s := f.Section(table)
	if s.Type != elf.SHT_SYMTAB && s.Type != elf.SHT_DYNSYM {
		return nil
	}
	// Only the first table of each type is read, as a valid file has no second. Otherwise a small damaged file
	// could list one large table many times, and exhaust memory.
	symbols, done := f.symbols[table]
	if done || f.SectionOfType(s.Type) != s {
		return symbols
	}
	wideIndices := f.findSection(func(x *Section) bool { return x.Type == elf.SHT_SYMTAB_SHNDX && int(x.Link) == table })
	records := f.records(s, symbolLayout)
	symbols = make([]Symbol, len(records))
	for i, r := range records {
		info := uint8(r.Get("st_info"))
		symbol := Symbol{
			Record: r, Table: table, Index: i, Name: f.StringAt(int(s.Link), r.Get("st_name")),
			Value: r.Get("st_value"), Size: r.Get("st_size"), Bind: elf.ST_BIND(info), Type: elf.ST_TYPE(info),
			Visibility: elf.ST_VISIBILITY(uint8(r.Get("st_other"))), Shndx: elf.SectionIndex(r.Get("st_shndx")),
		}
		if symbol.Shndx < elf.SHN_LORESERVE {
			symbol.Section = int(symbol.Shndx)
		} else if symbol.Shndx == elf.SHN_XINDEX && wideIndices != nil {
			symbol.Section = int(number(f.Order, clip(wideIndices.Data, uint64(i)*4, 4)))
		}
		if symbol.Type == elf.STT_SECTION && symbol.Name == "" {
			symbol.Name = f.Section(symbol.Section).Name
		}
		symbols[i] = symbol
	}
	f.symbols[table] = symbols
	return symbols
}

// Symbol is one entry of a symbol table, or nil if there is no such entry.
func (f *File) Symbol(table, index int) *Symbol {
	if symbols := f.Symbols(table); index >= 0 && index < len(symbols) {
		return &symbols[index]
	}
	return nil
}

// HasHiddenVersion reports whether a dynamic symbol is an old version of its name, which readelf
// shows as name@V and not as name@@V. Only a reference that asks for that version binds to it.
func (f *File) HasHiddenVersion(s *Symbol) bool {
	versions := f.SectionOfType(elf.SHT_GNU_VERSYM)
	if versions == nil || int(versions.Link) != s.Table {
		return false
	}
	return elf.VersionIndex(number(f.Order, clip(versions.Data, uint64(s.Index)*2, 2))).IsHidden()
}

// SymbolNamed finds a symbol by name, a global one before a local one, or gives nil.
func (f *File) SymbolNamed(name string) *Symbol {
	symbols := f.Symbols(f.SymbolTable())
	for i := len(symbols) - 1; i > 0; i-- {
		if symbols[i].Name == name {
			return &symbols[i]
		}
	}
	return nil
}

// OffsetInSection is how far into its section a symbol lies.
func (f *File) OffsetInSection(s *Symbol) uint64 {
	if f.Type == elf.ET_REL {
		return s.Value
	}
	address := s.Value
	if s.Type == elf.STT_TLS { // counted from the start of the thread's block
		for _, p := range f.Segments {
			if p.Type == elf.PT_TLS {
				address += p.Address
			}
		}
	}
	return address - f.Section(s.Section).Address
}

// Labels is the functions and variables of a section in order of address.
// Of several at one address, the one that best names it comes last.
func (f *File) Labels(section int) []Symbol {
	if len(f.labels) == 0 {
		f.labels[0] = nil
		for _, s := range f.Symbols(f.SymbolTable()) {
			// A marker such as __bss_start may lie before the section that it is said to be in.
			inside := s.Section != 0 && f.OffsetInSection(&s) <= f.Section(s.Section).Size
			if inside && s.Name != "" && s.Type != elf.STT_SECTION && s.Type != elf.STT_FILE {
				f.labels[s.Section] = append(f.labels[s.Section], s)
			}
		}
		for _, labels := range f.labels {
			slices.SortStableFunc(labels, func(a, b Symbol) int {
				return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(min(a.Size, 1), min(b.Size, 1)),
					cmp.Compare(min(a.Bind, 1), min(b.Bind, 1)), cmp.Compare(len(b.Name), len(a.Name)))
			})
		}
	}
	return f.labels[section]
}

// LabelBefore is the last function or variable that starts at or before an offset of a section, or nil.
func (f *File) LabelBefore(section int, offset uint64) *Symbol {
	labels := f.Labels(section)
	after := sort.Search(len(labels), func(i int) bool { return f.OffsetInSection(&labels[i]) > offset })
	if after == 0 {
		return nil
	}
	return &labels[after-1]
}

// SymbolAt is the function or variable that covers an offset of a section, or nil.
func (f *File) SymbolAt(section int, offset uint64) *Symbol {
	if s := f.LabelBefore(section, offset); s != nil && (s.Size == 0 || offset-f.OffsetInSection(s) < s.Size) {
		return s
	}
	return nil
}
