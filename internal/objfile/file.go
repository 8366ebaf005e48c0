// Package objfile reads ELF files and archives for people to look at. Unlike the linker, it
// never refuses a damaged file: it reads what can be read, lists what is wrong, and knows which
// field each byte belongs to.
package objfile

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
)

// File is an ELF file, read in place. It fills caches as it is used, so it is for one goroutine.
type File struct {
	Data     []byte
	Is64     bool
	Order    binary.ByteOrder
	Type     elf.Type
	Machine  elf.Machine
	Entry    uint64
	Header   Record
	Sections []Section
	Segments []Segment

	problems    []Problem
	symbols     map[int][]Symbol
	relocations map[int][]Relocation
	bySection   map[int][]Relocation
	labels      map[int][]Symbol
	frames      map[int][]uint64
	lines       *lineTable
}

// Section is one entry of the section header table.
type Section struct {
	Record
	Index                 int
	Name                  string
	Type                  elf.SectionType
	Flags                 elf.SectionFlag
	Address, Offset, Size uint64
	Link, Info            uint32
	Align, EntrySize      uint64
	// Data is as much of the contents as the file really holds.
	Data []byte
}

// Segment is one entry of the program header table.
type Segment struct {
	Record
	Index                       int
	Type                        elf.ProgType
	Flags                       elf.ProgFlag
	Offset, Address             uint64
	FileSize, MemorySize, Align uint64
}

// IsELF reports whether data begins as an ELF file does.
func IsELF(data []byte) bool { return bytes.HasPrefix(data, []byte(elf.ELFMAG)) }

// Read reads data as an ELF file, whatever it holds. Problems tells what was wrong with it.
func Read(data []byte) *File {
	f := newFile(data)
	if len(data) > elf.EI_DATA && elf.Data(data[elf.EI_DATA]) == elf.ELFDATA2MSB {
		f.Order = binary.BigEndian
	}
	f.readHeader()
	// A file without one of the two tables gives 0 as that table's offset.
	if f.Header.Get("e_phoff") != 0 {
		f.readSegments()
	}
	if f.Header.Get("e_shoff") != 0 {
		f.readSections()
	}
	return f
}

// ReadHeaders reads only what Linux on x86 reads to run a file: the ELF header and the program
// headers. Like Linux, it ignores EI_DATA and does not take an e_phoff of 0 to mean "no table".
func ReadHeaders(data []byte) *File {
	f := newFile(data)
	f.readHeader()
	f.readSegments()
	return f
}

func newFile(data []byte) *File {
	return &File{
		Data: data, Order: binary.LittleEndian,
		symbols: map[int][]Symbol{}, relocations: map[int][]Relocation{},
		bySection: map[int][]Relocation{}, labels: map[int][]Symbol{}, frames: map[int][]uint64{},
	}
}

func (f *File) readHeader() {
	var ident [elf.EI_NIDENT]byte
	copy(ident[:], f.Data)
	f.Is64 = elf.Class(ident[elf.EI_CLASS]) != elf.ELFCLASS32
	f.Header = f.record(headerLayout, 0)
	f.Type = elf.Type(f.Header.Get("e_type"))
	f.Machine = elf.Machine(f.Header.Get("e_machine"))
	f.Entry = f.Header.Get("e_entry")

	if !IsELF(f.Data) {
		f.report(0, badMagic)
	}
	if size := f.Header.Len(); uint64(len(f.Data)) < size {
		f.report(0, shortHeader, len(f.Data), size)
	} else if class := elf.Class(ident[elf.EI_CLASS]); class != elf.ELFCLASS32 && class != elf.ELFCLASS64 {
		f.report(elf.EI_CLASS, badClass, int(class))
	}
}

// table finds the records of a table that the header describes, as many as lie inside the file.
func (f *File) table(l layouts, offsetField, sizeField string, count uint64) []Record {
	offset, size := f.Header.Get(offsetField), f.layout(l).size
	if count == 0 {
		return nil
	}
	if stated := f.Header.Get(sizeField); stated != size {
		f.report(f.Header.Field(sizeField).Offset, badEntrySize, sizeField, stated, size)
	}
	if present := uint64(len(f.slice(offset, ^uint64(0)))) / size; present < count {
		f.report(f.Header.Field(offsetField).Offset, shortTable, offsetField, count, present)
		count = present
	}
	records := make([]Record, count)
	for i := range records {
		records[i] = f.record(l, offset+uint64(i)*size)
	}
	return records
}

func (f *File) readSegments() {
	records := f.table(segmentLayout, "e_phoff", "e_phentsize", f.Header.Get("e_phnum"))
	f.Segments = slices.Grow(f.Segments, len(records))
	for i, r := range records {
		s := Segment{
			Record: r, Index: i, Type: elf.ProgType(r.Get("p_type")), Flags: elf.ProgFlag(r.Get("p_flags")),
			Offset: r.Get("p_offset"), Address: r.Get("p_vaddr"),
			FileSize: r.Get("p_filesz"), MemorySize: r.Get("p_memsz"), Align: r.Get("p_align"),
		}
		if uint64(len(f.slice(s.Offset, s.FileSize))) < s.FileSize {
			f.report(r.Field("p_filesz").Offset, shortSegment, i)
		}
		f.Segments = append(f.Segments, s)
	}
}

func (f *File) readSections() {
	// Numbers too large for the header's 16 bits are kept in section 0.
	first := f.record(sectionLayout, f.Header.Get("e_shoff"))
	count, names := f.Header.Get("e_shnum"), f.Header.Get("e_shstrndx")
	if count == 0 {
		count = first.Get("sh_size")
	}
	if names == uint64(elf.SHN_XINDEX) {
		names = first.Get("sh_link")
	}
	for i, r := range f.table(sectionLayout, "e_shoff", "e_shentsize", count) {
		s := Section{
			Record: r, Index: i, Type: elf.SectionType(r.Get("sh_type")), Flags: elf.SectionFlag(r.Get("sh_flags")),
			Address: r.Get("sh_addr"), Offset: r.Get("sh_offset"), Size: r.Get("sh_size"),
			Link: uint32(r.Get("sh_link")), Info: uint32(r.Get("sh_info")),
			Align: r.Get("sh_addralign"), EntrySize: r.Get("sh_entsize"),
		}
		s.Data = f.slice(s.Offset, s.FileSize())
		f.Sections = append(f.Sections, s)
	}
	if len(f.Sections) > 0 && names >= uint64(len(f.Sections)) {
		f.report(f.Header.Field("e_shstrndx").Offset, badNameTable, names)
	}
	for i := range f.Sections {
		s := &f.Sections[i]
		s.Name = f.StringAt(int(names), s.Get("sh_name"))
		if uint64(len(s.Data)) < s.FileSize() {
			f.report(s.Field("sh_size").Offset, shortSection, i, s.Name)
		}
	}
}

// slice is the part of the stated range that lies inside the file.
func (f *File) slice(offset, size uint64) []byte { return clip(f.Data, offset, size) }

func clip(data []byte, offset, size uint64) []byte {
	if offset > uint64(len(data)) {
		return nil
	}
	data = data[offset:]
	return data[:min(size, uint64(len(data)))]
}

// longestName bounds one string, so that a table with no terminators is as quick to read as a valid one.
const longestName = 4096

func cString(data []byte) string {
	name, _, _ := bytes.Cut(clip(data, 0, longestName), []byte{0})
	return string(name)
}

// StringAt is the string at an offset of a string table, or "" if there is none.
func (f *File) StringAt(table int, offset uint64) string {
	return cString(clip(f.Section(table).Data, offset, longestName))
}

// Section is the section with that index. For an index out of range it is an empty one.
func (f *File) Section(index int) *Section {
	if index < 0 || index >= len(f.Sections) {
		return &Section{Index: index}
	}
	return &f.Sections[index]
}

// SectionNamed is the first section of that name, or nil.
func (f *File) SectionNamed(name string) *Section {
	return f.findSection(func(s *Section) bool { return s.Name == name })
}

// SectionOfType is the first section of that type, or nil.
func (f *File) SectionOfType(t elf.SectionType) *Section {
	return f.findSection(func(s *Section) bool { return s.Type == t })
}

// SectionAt is the section of a linked file that is loaded at an address, or nil.
func (f *File) SectionAt(address uint64) *Section {
	return f.findSection(func(s *Section) bool { return s.IsLoaded() && address-s.Address < s.Size })
}

func (f *File) findSection(matches func(*Section) bool) *Section {
	for i := range f.Sections {
		if matches(&f.Sections[i]) {
			return &f.Sections[i]
		}
	}
	return nil
}

// FileSize is how many bytes of the file the section claims.
func (s *Section) FileSize() uint64 {
	if s.Type == elf.SHT_NOBITS || s.Type == elf.SHT_NULL {
		return 0
	}
	return s.Size
}

// IsLoaded reports whether the section takes addresses of its own in a running program.
func (s *Section) IsLoaded() bool { return s.Flags&elf.SHF_ALLOC != 0 && !s.isThreadBSS() }

// IsCode reports whether the section holds instructions.
func (s *Section) IsCode() bool { return s.Flags&elf.SHF_EXECINSTR != 0 }

// isThreadBSS reports whether the section is .tbss, whose addresses the next section uses too.
func (s *Section) isThreadBSS() bool { return s.Flags&elf.SHF_TLS != 0 && s.Type == elf.SHT_NOBITS }

// Holds reports whether a section lies in the segment.
func (p *Segment) Holds(s *Section) bool {
	if s.Flags&elf.SHF_ALLOC == 0 || s.isThreadBSS() && p.Type != elf.PT_TLS {
		return false
	}
	if p.Type == elf.PT_TLS && s.Flags&elf.SHF_TLS == 0 {
		return false
	}
	start := s.Address - p.Address
	return start < p.MemorySize && s.Size <= p.MemorySize-start
}

// WordSize is the size of an address in bytes.
func (f *File) WordSize() uint64 {
	if f.Is64 {
		return 8
	}
	return 4
}

// IsX86 reports whether the file is for one of the two processors that can be disassembled.
func (f *File) IsX86() bool { return f.Machine == elf.EM_X86_64 || f.Machine == elf.EM_386 }
