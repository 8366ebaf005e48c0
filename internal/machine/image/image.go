// Package image gives names to the addresses of a running program, from the ELF files that it has
// mapped. The machine itself needs none of this, just as Linux reads no symbols.
package image

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"
	"sort"
	"strings"

	"glasslink/internal/objfile"
)

// Image is what is known of one ELF file. Addresses are the file's own, before any bias.
type Image struct {
	WordSize uint64
	Entry    uint64
	Dynamic  bool // it has a PT_DYNAMIC
	Loads    []objfile.Segment
	Sections []objfile.Section // those that are in memory
	// Symbols holds the defined symbols in order of address, and one such as "puts@plt" for each PLT entry.
	Symbols []Symbol
	// Exports gives the address of each definition in .dynsym, by name.
	Exports     map[string]uint64
	Needed      []string
	Relocations []Relocation // those left for the dynamic loader

	data   []byte
	reread *objfile.File
}

// Symbol is a named function or variable.
type Symbol struct {
	Name       string
	Addr, Size uint64
	Function   bool
	Global     bool
}

// Parse reads an ELF file. Of a damaged one it gives what could be read, which may be nothing.
func Parse(data []byte) *Image {
	im := &Image{Exports: map[string]uint64{}, data: data}
	if !objfile.IsELF(data) {
		return im
	}
	f := objfile.Read(data)
	im.WordSize, im.Entry = f.WordSize(), f.Entry
	for _, p := range f.Segments {
		im.Dynamic = im.Dynamic || p.Type == elf.PT_DYNAMIC
		if p.Type == elf.PT_LOAD {
			im.Loads = append(im.Loads, p)
		}
	}
	for _, s := range f.Sections {
		if s.IsLoaded() {
			im.Sections = append(im.Sections, s)
		}
	}
	var got uint64
	for _, entry := range f.Dynamic() {
		switch entry.Tag {
		case elf.DT_NEEDED:
			im.Needed = append(im.Needed, entry.Text)
		case elf.DT_PLTGOT:
			got = entry.Value
		}
	}
	im.readSymbols(f, elf.SHT_SYMTAB)
	im.readSymbols(f, elf.SHT_DYNSYM)
	im.readRelocations(f)
	im.namePLT(f, got)
	// SymbolAt shows the last of the aliases at an address, so one with a size and the plainest name sorts last.
	slices.SortFunc(im.Symbols, func(a, b Symbol) int {
		if a.Addr != b.Addr {
			return cmp.Compare(a.Addr, b.Addr)
		}
		return cmp.Or(cmp.Compare(a.Size, b.Size),
			cmp.Compare(underscores(b.Name), underscores(a.Name)), cmp.Compare(len(b.Name), len(a.Name)), cmp.Compare(b.Name, a.Name))
	})
	im.Symbols = slices.Compact(im.Symbols)
	return im
}

func isCaseLabel(name string) bool {
	number, ok := strings.CutPrefix(name, ".L")
	return ok && strings.Trim(number, "0123456789") == ""
}

func underscores(name string) int { return len(name) - len(strings.TrimLeft(name, "_")) }

// readSymbols adds the definitions in the file's symbol table of that type, if it has one.
func (im *Image) readSymbols(f *objfile.File, tableType elf.SectionType) {
	table := f.SectionOfType(tableType)
	if table == nil {
		return
	}
	symbols := f.Symbols(table.Index)
	im.Symbols = slices.Grow(im.Symbols, len(symbols))
	for i := range symbols {
		s := &symbols[i]
		if s.Name == "" || !s.IsDefined() || s.Type == elf.STT_SECTION {
			continue
		}
		if tableType == elf.SHT_DYNSYM && !f.HasHiddenVersion(s) {
			im.Exports[s.Name] = s.Value
		}
		// The value of an absolute or a thread-local symbol is not an address in the file. The labels of an i386
		// jump table, such as .L22, would hide the function that they lie in.
		if s.Section != 0 && s.Type != elf.STT_TLS && !isCaseLabel(s.Name) {
			name, _, _ := strings.Cut(s.Name, "@")
			isFunction := s.Type == elf.STT_FUNC || s.Type == elf.STT_GNU_IFUNC
			im.Symbols = append(im.Symbols, Symbol{name, s.Value, s.Size, isFunction, s.Bind != elf.STB_LOCAL})
		}
	}
}

// namePLT finds each entry by its jump through a GOT slot, and names it after the slot's symbol.
// got is the address that %ebx holds in i386 position-independent code.
func (im *Image) namePLT(f *objfile.File, got uint64) {
	slots := map[uint64]*Relocation{}
	for i, r := range im.Relocations {
		if r.Symbol != "" {
			slots[r.Slot] = &im.Relocations[i]
		}
	}
	for name, entrySize := range map[string]uint64{".plt": 16, ".plt.sec": 16, ".plt.got": 8} {
		section := f.SectionNamed(name)
		if section == nil {
			continue
		}
		code := section.Data
		if bytes.HasPrefix(code, []byte{0xf3, 0x0f, 0x1e}) {
			entrySize = 16 // each entry begins with endbr
		}
		for at := uint64(0); at+entrySize <= uint64(len(code)); at += entrySize {
			entry := code[at : at+entrySize]
			jump := uint64(bytes.IndexByte(entry, 0xff))
			if jump > entrySize-6 {
				continue
			}
			slot := uint64(int32(binary.LittleEndian.Uint32(entry[jump+2:])))
			switch form := entry[jump+1]; {
			case form == 0x25 && im.WordSize == 8: // jmp *slot(%rip)
				slot += section.Address + at + jump + 6
			case form == 0xa3: // jmp *slot(%ebx)
				slot += got
			case form != 0x25: // jmp *slot
				continue
			}
			if r := slots[slot]; r != nil {
				r.PLT = section.Address + at
				im.Symbols = append(im.Symbols, Symbol{Name: r.Symbol + "@plt", Addr: r.PLT, Size: entrySize, Function: true})
			}
		}
	}
}

// SectionAt gives the section that holds addr.
func (im *Image) SectionAt(addr uint64) (objfile.Section, bool) {
	for i := range im.Sections {
		if s := &im.Sections[i]; addr-s.Address < s.Size {
			return *s, true
		}
	}
	return objfile.Section{}, false
}

// SymbolAt gives the symbol that holds addr. One without a size, as assembly code has, reaches to
// the next symbol or the end of its section.
func (im *Image) SymbolAt(addr uint64) (Symbol, bool) {
	i := sort.Search(len(im.Symbols), func(i int) bool { return im.Symbols[i].Addr > addr })
	section, inSection := im.SectionAt(addr)
	if i == 0 || !inSection {
		return Symbol{}, false
	}
	s := im.Symbols[i-1]
	return s, addr-s.Addr < s.Size || s.Size == 0 && s.Addr >= section.Address
}
