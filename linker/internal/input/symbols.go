package input

import (
	"encoding/binary"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/report"
)

// SymbolTable is a checked .symtab or .dynsym. Local symbols come first.
type SymbolTable struct {
	NumSymbols  int
	FirstGlobal int

	class    elfio.Class
	entries  []byte
	names    []byte
	extended []byte // section indexes too large for an entry
}

// ParseSymbols reads the symbol table in section i. extended is its SHT_SYMTAB_SHNDX, if any.
func (f *ELF) ParseSymbols(i int, extended []byte) (SymbolTable, *diag.Diagnostic) {
	h := f.Section(i)
	names, ok := f.StringTable(h.Link)
	t := SymbolTable{
		NumSymbols: int(h.Size / f.Class.SymbolSize()), FirstGlobal: int(h.Info),
		class: f.Class, entries: f.Bytes(h), names: names, extended: extended,
	}
	switch {
	case !ok:
		return t, f.Damaged(h.Link, "section[%d].sh_link", i)
	case h.EntrySize != f.Class.SymbolSize():
		return t, f.Damaged(h.EntrySize, "section[%d].sh_entsize", i)
	case t.FirstGlobal > t.NumSymbols || t.FirstGlobal == 0 && t.NumSymbols > 0:
		return t, f.Damaged(h.Info, "section[%d].sh_info", i)
	}
	for n := range t.NumSymbols {
		if problem := f.checkSymbol(&t, n); problem != nil {
			return t, problem
		}
	}
	return t, nil
}

func (f *ELF) checkSymbol(t *SymbolTable, n int) *diag.Diagnostic {
	s := t.Symbol(n)
	switch {
	case s.NameOffset != 0 && int(s.NameOffset) >= len(t.names):
		return f.Damaged(s.NameOffset, "symbol[%d].st_name", n)
	case s.Section == elfio.Undefined, s.Section == elfio.Absolute:
	case s.Section == elfio.Common && n >= t.FirstGlobal:
		if s.Size > MaxSize {
			return report.OverLimit(f.Name, t.NameAt(s)+" st_size", s.Size, uint64(MaxSize))
		}
		if s.Value > MaxAlign {
			return report.OverLimit(f.Name, t.NameAt(s)+" st_value", s.Value, MaxAlign)
		}
	case uint64(s.Section) >= uint64(f.NumSections):
		return f.Damaged(uint16(s.Section), "symbol[%d].st_shndx", n)
	}
	return nil
}

// Symbol reads entry i.
func (t *SymbolTable) Symbol(i int) (s elfio.Symbol) {
	t.class.ReadSymbol(t.entries, i, &s)
	if s.Section == elfio.LargeCommon {
		s.Section = elfio.Common
	} else if s.Section == elfio.Extended && 4*i+4 <= len(t.extended) {
		s.Section = binary.LittleEndian.Uint32(t.extended[4*i:])
	}
	return s
}

// IsLargeCommon tells whether entry i is a COMMON that the medium code model keeps apart.
func (t *SymbolTable) IsLargeCommon(i int) bool {
	var s elfio.Symbol
	t.class.ReadSymbol(t.entries, i, &s)
	return s.Section == elfio.LargeCommon
}

// NameAt gives the name that an entry points to.
func (t *SymbolTable) NameAt(s elfio.Symbol) string { return elfio.String(t.names, s.NameOffset) }
