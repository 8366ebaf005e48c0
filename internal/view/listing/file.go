// Package listing draws an ELF file's bytes and instructions for any view, and turns places
// in a file into selections and back.
package listing

import (
	"debug/elf"
	"slices"

	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/view"
)

// File is an ELF file under the name that selections call it.
type File struct {
	*objfile.File
	Name string

	sixteenBit map[int]bool // what has16BitCode has found, by section
}

// Open reads data as an ELF file.
func Open(name string, data []byte) File { return File{objfile.Read(data), name, map[int]bool{}} }

// Span is the offsets from Start up to End.
type Span struct{ Start, End uint64 }

// Holds reports whether an offset lies in the span.
func (s Span) Holds(offset uint64) bool { return s.Start <= offset && offset < s.End }

// Overlaps reports whether two spans share an offset.
func (s Span) Overlaps(other Span) bool { return max(s.Start, other.Start) < min(s.End, other.End) }

// SelectByte selects the byte at an offset of the named file.
func SelectByte(file string, offset uint64) view.Selection {
	return view.Selection{Kind: selection.Byte, File: file, Index: int(offset)}
}

// SelectSection selects a section.
func (f File) SelectSection(index int) view.Selection {
	return view.Selection{Kind: selection.Section, File: f.Name, Section: index}
}

// SelectSymbol selects a symbol. Section names its table only when that is not the file's main one.
func (f File) SelectSymbol(s *objfile.Symbol) view.Selection {
	selection := view.Selection{Kind: selection.Symbol, File: f.Name, Index: s.Index}
	if s.Table != f.SymbolTable() {
		selection.Section = s.Table
	}
	return selection
}

// SelectRelocation selects a relocation. In a linked file one table patches many sections,
// so there Section is the table itself.
func (f File) SelectRelocation(r *objfile.Relocation) view.Selection {
	selection := view.Selection{Kind: selection.Relocation, File: f.Name, Section: r.Target, Index: r.Index}
	if f.Type != elf.ET_REL {
		selection.Section = r.Table
	}
	return selection
}

// SelectedSymbol is the symbol of this file that s selects, or nil.
func (f File) SelectedSymbol(s view.Selection) *objfile.Symbol {
	if s.Kind != selection.Symbol || s.File != f.Name {
		return nil
	}
	if s.Section == 0 {
		return f.Symbol(f.SymbolTable(), s.Index)
	}
	return f.Symbol(s.Section, s.Index)
}

// SelectedRelocation is the relocation of this file that s selects, or nil.
func (f File) SelectedRelocation(s view.Selection) *objfile.Relocation {
	if s.Kind != selection.Relocation || s.File != f.Name {
		return nil
	}
	if f.Type != elf.ET_REL {
		return f.Relocation(s.Section, s.Index)
	}
	tables := f.RelocationTables()
	if i := slices.IndexFunc(tables, func(t *objfile.Section) bool { return int(t.Info) == s.Section }); i >= 0 {
		return f.Relocation(tables[i].Index, s.Index)
	}
	return nil
}

// Within is the section that s selects a part of, or 0, and that part's offsets in the section.
func (f File) Within(s view.Selection) (int, Span) {
	if symbol := f.SelectedSymbol(s); symbol != nil && symbol.Section != 0 {
		start := f.OffsetInSection(symbol)
		return symbol.Section, Span{start, start + max(symbol.Size, 1)}
	}
	if r := f.SelectedRelocation(s); r != nil {
		return r.Target, Span{r.Place, r.Place + max(r.Size, 1)}
	}
	switch offset := uint64(s.Index); {
	case s.File != f.Name:
	case s.Kind == selection.Section:
		return s.Section, Span{0, f.Section(s.Section).Size}
	case s.Kind == selection.Byte && offset < uint64(len(f.Data)):
		if p := f.Locate(offset); p.Region == objfile.InSection {
			start := offset - f.Section(p.Section).Offset
			return p.Section, Span{start, start + 1}
		}
	}
	return 0, Span{}
}

// Extent is the bytes of the file that s selects. Where the selected thing has none, as a
// variable in .bss has none, they are the bytes of its entry in a table.
func (f File) Extent(s view.Selection) Span {
	if offset := uint64(s.Index); s.Kind == selection.Byte && s.File == f.Name && offset < uint64(len(f.Data)) {
		return Span{offset, offset + 1}
	}
	index, part := f.Within(s)
	section := f.Section(index)
	if size := uint64(len(section.Data)); part.Start < size {
		return Span{section.Offset + part.Start, section.Offset + max(part.Start, min(part.End, size))}
	}
	entry := section.Record
	if symbol := f.SelectedSymbol(s); symbol != nil {
		entry = symbol.Record
	} else if r := f.SelectedRelocation(s); r != nil {
		entry = r.Record
	} else if s.Kind != selection.Section || s.File != f.Name {
		return Span{}
	}
	return Span{entry.At, entry.At + entry.Len()}
}
