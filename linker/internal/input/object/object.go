// Package object reads relocatable object files in place.
//
// Parse checks every index and offset that it hands out, so later passes can trust them. The one
// exception is the entries of relocation tables, which are checked as they are used.
package object

import (
	"debug/elf"
	"encoding/binary"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/report"
)

// File is a relocatable object.
type File struct {
	input.ELF
	input.SymbolTable
	Groups []Group
	GNU    []int // the sections named .gnu.*, some of which are messages to the linker

	relocsOf  []uint32 // for each section, the section that holds its relocations, or 0
	inflated  map[int]inflated
	functions functionList
}

// Group is a set of sections that are kept or dropped together.
type Group struct {
	Section   int
	Signature int  // the symbol whose name identifies the group
	Comdat    bool // only the first group of this name in the link is kept
	members   []byte
}

// Len is the number of sections in the group.
func (g Group) Len() int { return len(g.members) / 4 }

// Member gives the index of one of them.
func (g Group) Member(i int) int { return int(binary.LittleEndian.Uint32(g.members[4*i:])) }

// Parse reads a file that input.Identify has found to be an object.
func Parse(name string, data []byte) (*File, *diag.Diagnostic) {
	base, problem := input.ParseELF(name, data)
	if problem != nil {
		return nil, problem
	}
	f := &File{ELF: base, relocsOf: make([]uint32, base.NumSections)}
	var symbols int
	var extended []byte
	for i := 1; i < f.NumSections && problem == nil; i++ {
		switch h := f.ELF.Section(i); h.Type {
		case elf.SHT_SYMTAB:
			symbols = i
		case elf.SHT_SYMTAB_SHNDX:
			extended = f.Bytes(h)
		case elf.SHT_REL, elf.SHT_RELA:
			problem = f.addRelocs(i, h)
		case elf.SHT_GROUP:
			problem = f.addGroup(i, h)
		default:
			if h.Flags&elf.SHF_COMPRESSED != 0 {
				problem = f.inflate(i, h)
			}
			if f.NameHasPrefix(h, ".gnu.") {
				f.GNU = append(f.GNU, i)
			} else if h.Flags&elf.SHF_ALLOC == 0 && f.NameHasPrefix(h, ".zdebug") {
				problem = report.Error("old-compression", "file", name, "section", f.NameOf(h))
			}
		}
	}
	if problem == nil && symbols != 0 {
		f.SymbolTable, problem = f.ParseSymbols(symbols, extended)
	}
	if problem != nil {
		return nil, problem
	}
	for _, g := range f.Groups {
		if g.Signature >= f.NumSymbols {
			return nil, f.Damaged(g.Signature, "section[%d].sh_info", g.Section)
		}
	}
	return f, nil
}

func (f *File) addRelocs(i int, h elfio.SectionHeader) *diag.Diagnostic {
	rela := f.Class == elfio.ELF64
	switch {
	case rela != (h.Type == elf.SHT_RELA):
		return f.Damaged(h.Type, "section[%d].sh_type", i)
	case h.EntrySize != f.Class.RelocSize(rela):
		return f.Damaged(h.EntrySize, "section[%d].sh_entsize", i)
	case h.Info == 0 || int(h.Info) >= f.NumSections || f.relocsOf[h.Info] != 0:
		return f.Damaged(h.Info, "section[%d].sh_info", i)
	}
	f.relocsOf[h.Info] = uint32(i)
	return nil
}

func (f *File) addGroup(i int, h elfio.SectionHeader) *diag.Diagnostic {
	words := f.Bytes(h)
	if len(words) < 4 {
		return f.Damaged(h.Size, "section[%d].sh_size", i)
	}
	g := Group{Section: i, Signature: int(h.Info), Comdat: words[0]&elfio.GroupComdat != 0, members: words[4:]}
	for m := range g.Len() {
		if member := g.Member(m); member == 0 || member >= f.NumSections {
			return f.Damaged(member, "section[%d].member[%d]", i, m)
		}
	}
	f.Groups = append(f.Groups, g)
	return nil
}

// Section gives the header of section i, as if it had never been compressed.
func (f *File) Section(i int) (h elfio.SectionHeader) {
	f.ReadSection(i, &h)
	if h.Flags&elf.SHF_COMPRESSED != 0 {
		if s, ok := f.inflated[i]; ok {
			h.Flags, h.Size, h.Align = h.Flags&^elf.SHF_COMPRESSED, uint64(len(s.data)), s.align
		}
	}
	return h
}

// Contents gives the bytes of section i, or nil if it has none in the file.
func (f *File) Contents(i int) []byte {
	if f.inflated != nil {
		if s, ok := f.inflated[i]; ok {
			return s.data
		}
	}
	return f.Bytes(f.ELF.Section(i))
}

// HasRelocs tells whether section i has a relocation table.
func (f *File) HasRelocs(i int) bool { return f.relocsOf[i] != 0 }

// Relocs gives the relocations that patch section i.
func (f *File) Relocs(i int) elfio.Relocs {
	r := elfio.Relocs{Class: f.Class, Rela: f.Class == elfio.ELF64}
	if table := f.relocsOf[i]; table != 0 {
		r.Table = f.Bytes(f.ELF.Section(int(table)))
		r.Count = len(r.Table) / int(f.Class.RelocSize(r.Rela))
	}
	return r
}

// SymbolName gives the name of symbol i. A section's symbol has none, and borrows the section's.
func (f *File) SymbolName(i int) string {
	s := f.Symbol(i)
	if s.Type() == elf.STT_SECTION && s.InSection() {
		return f.SectionName(int(s.Section))
	}
	return f.NameAt(s)
}
