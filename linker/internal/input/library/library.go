// Package library reads what a linker needs of a shared library: its name, the libraries that it
// needs, and its dynamic symbols with their versions. None of its code is copied.
package library

import (
	"debug/elf"
	"encoding/binary"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/report"
)

var le = binary.LittleEndian

// File is a shared library.
type File struct {
	input.ELF
	input.SymbolTable
	Soname   string
	Needed   []string
	RunPath  string
	Warnings map[string]string // what to say to whoever uses a symbol, such as gets

	versionOf []byte            // .gnu.version: a 16-bit number for each symbol
	versions  map[uint16]string // the names of those numbers
}

// WarningPrefix starts the name of a section that holds a warning about a symbol.
const WarningPrefix = ".gnu.warning."

// Parse reads a file that input.Identify has found to be a shared library.
func Parse(name string, data []byte) (*File, *diag.Diagnostic) {
	base, problem := input.ParseELF(name, data)
	if problem != nil {
		return nil, problem
	}
	f := &File{ELF: base, versions: map[uint16]string{}, Warnings: map[string]string{}}
	for i := 1; i < f.NumSections && problem == nil; i++ {
		h := f.Section(i)
		names, _ := f.StringTable(h.Link)
		switch h.Type {
		case elf.SHT_DYNSYM:
			f.SymbolTable, problem = f.ParseSymbols(i, nil)
		case elf.SHT_DYNAMIC:
			problem = f.readDynamic(f.Bytes(h), names)
		case elf.SHT_GNU_VERSYM:
			f.versionOf = f.Bytes(h)
		case elf.SHT_GNU_VERDEF:
			f.readVersionDefinitions(f.Bytes(h), names)
		case elf.SHT_GNU_VERNEED:
			f.readVersionNeeds(f.Bytes(h), names)
		default:
			if symbol, ok := strings.CutPrefix(f.NameOf(h), WarningPrefix); ok {
				f.Warnings[symbol] = elfio.String(f.Bytes(h), 0)
			}
		}
	}
	return f, problem
}

func (f *File) readDynamic(table, names []byte) *diag.Diagnostic {
	for size := int(f.Class.DynamicSize()); len(table) >= size; table = table[size:] {
		value := f.Class.Address(table[size/2:])
		switch tag := elf.DynTag(f.Class.Address(table)); tag {
		case elf.DT_NULL:
			return nil
		case elf.DT_SONAME:
			f.Soname = elfio.String(names, uint32(value))
		case elf.DT_NEEDED:
			f.Needed = append(f.Needed, elfio.String(names, uint32(value)))
		case elf.DT_RUNPATH, elf.DT_RPATH:
			if f.RunPath == "" || tag == elf.DT_RUNPATH {
				f.RunPath = elfio.String(names, uint32(value))
			}
		case elf.DT_FLAGS_1:
			if elf.DynFlag1(value)&elf.DF_1_PIE != 0 {
				return report.Error("executable-input", "file", f.Name)
			}
		}
	}
	return nil
}

// chain visits records of a given size that each end with the distance to the next.
func chain(table []byte, size int, visit func(record []byte)) {
	for len(table) >= size {
		visit(table)
		next := le.Uint32(table[size-4:])
		if next == 0 {
			return
		}
		table = skip(table, next)
	}
}

func skip(table []byte, distance uint32) []byte {
	return table[min(uint64(distance), uint64(len(table))):]
}

func (f *File) readVersionDefinitions(table, names []byte) {
	chain(table, 20, func(definition []byte) {
		if aux := skip(definition, le.Uint32(definition[12:])); len(aux) >= 4 {
			f.versions[le.Uint16(definition[4:])] = elfio.String(names, le.Uint32(aux))
		}
	})
}

func (f *File) readVersionNeeds(table, names []byte) {
	room := len(table) / 16 // chains that overlap could otherwise take quadratic time
	chain(table, 16, func(need []byte) {
		if room > 0 {
			chain(skip(need, le.Uint32(need[8:])), 16, func(aux []byte) {
				room--
				f.versions[le.Uint16(aux[6:])] = elfio.String(names, le.Uint32(aux[8:]))
			})
		}
	})
}

// Version gives the version of symbol i, or "". A hidden version (name@V, as against name@@V)
// is kept for old programs: only a reference that names it can bind to it.
func (f *File) Version(i int) (name string, hidden bool) {
	if 2*i+2 > len(f.versionOf) {
		return "", false
	}
	number := le.Uint16(f.versionOf[2*i:])
	if index := number &^ elfio.VersionHidden; index > 1 {
		name = f.versions[index]
	}
	return name, number&elfio.VersionHidden != 0
}

// AlignOf guesses a variable's alignment, which ELF does not record, from its section and address.
func (f *File) AlignOf(s elfio.Symbol) uint64 {
	if !s.InSection() {
		return 1
	}
	bits := max(f.Section(int(s.Section)).Align, 1) | s.Value
	return bits & -bits
}

// InBSS tells whether a symbol is a variable with no initialiser.
func (f *File) InBSS(s elfio.Symbol) bool {
	return s.InSection() && f.Section(int(s.Section)).Type == elf.SHT_NOBITS
}

// ReadOnly tells whether a variable is constant once the loader has relocated it.
func (f *File) ReadOnly(s elfio.Symbol) bool {
	if s.InSection() && f.Section(int(s.Section)).Flags&elf.SHF_WRITE == 0 {
		return true
	}
	h := f.Header
	if !elfio.Fits(h.ProgramOffset, uint64(h.ProgramCount)*f.Class.ProgramHeaderSize(), uint64(len(f.Data))) {
		return false
	}
	for i := range int(h.ProgramCount) {
		if p := f.Class.ProgramHeader(f.Data[h.ProgramOffset:], i); p.Type == elf.PT_GNU_RELRO && s.Value-p.Address < p.MemorySize {
			return true
		}
	}
	return false
}
