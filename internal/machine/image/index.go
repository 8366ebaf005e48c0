package image

import (
	"fmt"
	"slices"
	"strings"

	"glasslink/internal/machine/memory"
	"glasslink/internal/objfile"
)

// Index parses each mapped file once. Its zero value is ready to use.
type Index struct{ images map[*byte]*Image }

// Object is an ELF file as it lies in an address space.
type Object struct {
	*Image
	Path       string
	Bias       uint64 // added to the file's addresses
	Start, End uint64
}

// Holds tells whether an address lies in the memory that the object was loaded into.
func (o Object) Holds(addr uint64) bool { return o.Start <= addr && addr < o.End }

// Place says what is at an address.
type Place struct {
	Addr    uint64
	Mapped  bool
	Mapping memory.Mapping
	Path    string // of the ELF file whose segments span the address, or ""
	Section string
	Symbol  string
	Offset  uint64 // from Symbol
}

// Name is the place as "main+0x1c", or "" if no symbol covers it.
func (p Place) Name() string {
	if p.Offset == 0 {
		return objfile.Demangle(p.Symbol)
	}
	return fmt.Sprintf("%s+%#x", objfile.Demangle(p.Symbol), p.Offset)
}

// Objects lists the ELF files in mem, in order of address.
func (x *Index) Objects(mem *memory.Space) []Object {
	var objects []Object
	for _, m := range mem.Mappings() {
		if len(m.File) == 0 || len(objects) > 0 && m.Start < objects[len(objects)-1].End && m.Name == objects[len(objects)-1].Path {
			continue
		}
		if x.images[&m.File[0]] == nil {
			if x.images == nil {
				x.images = map[*byte]*Image{}
			}
			x.images[&m.File[0]] = Parse(m.File)
		}
		im := x.images[&m.File[0]]
		if len(im.Loads) > 0 && m.Offset == memory.PageDown(im.Loads[0].Offset) {
			bias, last := m.Start-memory.PageDown(im.Loads[0].Address), im.Loads[len(im.Loads)-1]
			objects = append(objects, Object{im, m.Name, bias, m.Start, bias + memory.PageUp(last.Address+last.MemorySize)})
		}
	}
	return objects
}

// Locate says what is at addr.
func (x *Index) Locate(mem *memory.Space, addr uint64) Place {
	return Locate(x.Objects(mem), mem, addr)
}

// Locate is Index.Locate for a caller that has many addresses and has listed the objects already.
func Locate(objects []Object, mem *memory.Space, addr uint64) Place {
	place := Place{Addr: addr}
	place.Mapping, place.Mapped = mem.Find(addr)
	if i := slices.IndexFunc(objects, func(o Object) bool { return o.Holds(addr) }); i >= 0 && place.Mapped {
		o := objects[i]
		section, _ := o.SectionAt(addr - o.Bias)
		place.Path, place.Section = o.Path, section.Name
		if s, ok := o.SymbolAt(addr - o.Bias); ok {
			place.Symbol, place.Offset = s.Name, addr-o.Bias-s.Addr
		}
	}
	return place
}

// Lookup finds a symbol by name, and gives it with its address in mem. The lowest object that has
// the name wins, which is the program before any library. A C++ name may be given as in the source.
func (x *Index) Lookup(mem *memory.Space, name string) (Symbol, bool) {
	qualified, _, _ := strings.Cut(name, "(")
	word := strings.TrimLeft(qualified[strings.LastIndex(qualified, ":")+1:], "~")
	asInSource := func(s Symbol) bool {
		if !strings.HasPrefix(s.Name, "_Z") || !strings.Contains(s.Name, word) {
			return false
		}
		plain := objfile.Demangle(s.Name)
		return plain == name || strings.HasPrefix(plain, name+"(")
	}
	for _, o := range x.Objects(mem) {
		i := slices.IndexFunc(o.Symbols, func(s Symbol) bool { return s.Name == name })
		if i < 0 {
			i = slices.IndexFunc(o.Symbols, asInSource)
		}
		if i >= 0 {
			s := o.Symbols[i]
			s.Addr += o.Bias
			return s, true
		}
	}
	return Symbol{}, false
}
