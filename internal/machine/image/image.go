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
)

// Image is what is known of one ELF file. Addresses are the file's own, before any bias.
type Image struct {
	WordSize uint64
	Entry    uint64
	Dynamic  bool // it has a PT_DYNAMIC
	Loads    []elf.ProgHeader
	Sections []elf.SectionHeader // those that are in memory
	// Symbols are the defined ones in order of address, and one such as "puts@plt" for each PLT entry.
	Symbols []Symbol
	// Exports are the definitions in .dynsym, by name.
	Exports     map[string]elf.Symbol
	Needed      []string
	Relocations []Relocation // those left for the dynamic loader
}

// Symbol is a named function or variable.
type Symbol struct {
	Name       string
	Addr, Size uint64
	Function   bool
	Global     bool
}

// Parse reads an ELF file. Of a damaged one it gives what could be read, which may be nothing.
func Parse(data []byte) (im *Image) {
	im = &Image{Exports: map[string]elf.Symbol{}}
	defer func() { _ = recover() }() // debug/elf is allowed to panic on bad input
	f, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return im
	}
	im.WordSize, im.Entry = 4*uint64(f.Class), f.Entry
	for _, p := range f.Progs {
		im.Dynamic = im.Dynamic || p.Type == elf.PT_DYNAMIC
		if p.Type == elf.PT_LOAD {
			im.Loads = append(im.Loads, p.ProgHeader)
		}
	}
	for _, s := range f.Sections {
		// .tbss takes no addresses of its own.
		if s.Flags&elf.SHF_ALLOC != 0 && (s.Flags&elf.SHF_TLS == 0 || s.Type != elf.SHT_NOBITS) {
			im.Sections = append(im.Sections, s.SectionHeader)
		}
	}
	im.Needed, _ = f.DynString(elf.DT_NEEDED)
	symbols, _ := f.Symbols()
	dynamic, _ := f.DynamicSymbols()
	for _, s := range dynamic {
		if s.Section != elf.SHN_UNDEF && !s.VersionIndex.IsHidden() {
			im.Exports[s.Name] = s
		}
	}
	for _, s := range slices.Concat(symbols, dynamic) {
		kind := elf.ST_TYPE(s.Info)
		if s.Name != "" && s.Section != elf.SHN_UNDEF && s.Section < elf.SHN_LORESERVE && kind != elf.STT_TLS && kind != elf.STT_SECTION {
			name, _, _ := strings.Cut(s.Name, "@")
			im.Symbols = append(im.Symbols, Symbol{name, s.Value, s.Size, kind == elf.STT_FUNC || kind == elf.STT_GNU_IFUNC, elf.ST_BIND(s.Info) != elf.STB_LOCAL})
		}
	}
	im.readRelocations(f, dynamic)
	im.namePLT(f)
	// Among aliases the last is the one shown: sized, then with the plainest name.
	slices.SortFunc(im.Symbols, func(a, b Symbol) int {
		return cmp.Or(cmp.Compare(a.Addr, b.Addr), cmp.Compare(a.Size, b.Size),
			cmp.Compare(underscores(b.Name), underscores(a.Name)), cmp.Compare(len(b.Name), len(a.Name)), cmp.Compare(b.Name, a.Name))
	})
	im.Symbols = slices.Compact(im.Symbols)
	return im
}

func underscores(name string) int { return len(name) - len(strings.TrimLeft(name, "_")) }

// namePLT finds each entry by its jump through a GOT slot, and names it after the slot's symbol.
func (im *Image) namePLT(f *elf.File) {
	slots := map[uint64]*Relocation{}
	for i, r := range im.Relocations {
		if r.Symbol != "" {
			slots[r.Slot] = &im.Relocations[i]
		}
	}
	var got uint64 // where %ebx points in i386 position-independent code
	if values, _ := f.DynValue(elf.DT_PLTGOT); len(values) > 0 {
		got = values[0]
	}
	for name, entrySize := range map[string]uint64{".plt": 16, ".plt.sec": 16, ".plt.got": 8} {
		section := f.Section(name)
		if section == nil {
			continue
		}
		code, _ := section.Data()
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
				slot += section.Addr + at + jump + 6
			case form == 0xa3: // jmp *slot(%ebx)
				slot += got
			case form != 0x25: // jmp *slot
				continue
			}
			if r := slots[slot]; r != nil {
				r.PLT = section.Addr + at
				im.Symbols = append(im.Symbols, Symbol{Name: r.Symbol + "@plt", Addr: r.PLT, Size: entrySize, Function: true})
			}
		}
	}
}

// SectionAt gives the section that holds addr.
func (im *Image) SectionAt(addr uint64) (elf.SectionHeader, bool) {
	for _, s := range im.Sections {
		if addr-s.Addr < s.Size {
			return s, true
		}
	}
	return elf.SectionHeader{}, false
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
	return s, addr-s.Addr < s.Size || s.Size == 0 && s.Addr >= section.Addr
}
