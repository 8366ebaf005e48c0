package objfile

import (
	"encoding/binary"

	"glasslink/internal/lang"
)

// A member is one field of a C structure.
type member struct {
	name string
	size uint64
}

// A layout is a C structure as it lies in the file.
type layout struct {
	name    string
	size    uint64
	members []member
}

// layouts is one structure in its 32-bit and its 64-bit form.
type layouts struct{ narrow, wide *layout }

func structure(name string, members ...member) *layout {
	l := &layout{name: name, members: members}
	for _, m := range members {
		l.size += m.size
	}
	return l
}

// bothWidths makes the two forms of a structure from the size of an address.
func bothWidths(name string, members func(word uint64) []member) layouts {
	return layouts{structure("Elf32_"+name, members(4)...), structure("Elf64_"+name, members(8)...)}
}

var (
	headerLayout = bothWidths("Ehdr", func(word uint64) []member {
		return []member{
			{"EI_MAG", 4}, {"EI_CLASS", 1}, {"EI_DATA", 1}, {"EI_VERSION", 1}, {"EI_OSABI", 1},
			{"EI_ABIVERSION", 1}, {"EI_PAD", 7}, {"e_type", 2}, {"e_machine", 2}, {"e_version", 4},
			{"e_entry", word}, {"e_phoff", word}, {"e_shoff", word}, {"e_flags", 4}, {"e_ehsize", 2},
			{"e_phentsize", 2}, {"e_phnum", 2}, {"e_shentsize", 2}, {"e_shnum", 2}, {"e_shstrndx", 2},
		}
	})
	sectionLayout = bothWidths("Shdr", func(word uint64) []member {
		return []member{
			{"sh_name", 4}, {"sh_type", 4}, {"sh_flags", word}, {"sh_addr", word}, {"sh_offset", word},
			{"sh_size", word}, {"sh_link", 4}, {"sh_info", 4}, {"sh_addralign", word}, {"sh_entsize", word},
		}
	})
	// The 64-bit Phdr and Sym reorder their fields, to keep the 8-byte ones aligned.
	segmentLayout = layouts{
		structure("Elf32_Phdr", []member{{"p_type", 4}, {"p_offset", 4}, {"p_vaddr", 4}, {"p_paddr", 4},
			{"p_filesz", 4}, {"p_memsz", 4}, {"p_flags", 4}, {"p_align", 4}}...),
		structure("Elf64_Phdr", []member{{"p_type", 4}, {"p_flags", 4}, {"p_offset", 8}, {"p_vaddr", 8},
			{"p_paddr", 8}, {"p_filesz", 8}, {"p_memsz", 8}, {"p_align", 8}}...),
	}
	symbolLayout = layouts{
		structure("Elf32_Sym", []member{{"st_name", 4}, {"st_value", 4}, {"st_size", 4},
			{"st_info", 1}, {"st_other", 1}, {"st_shndx", 2}}...),
		structure("Elf64_Sym", []member{{"st_name", 4}, {"st_info", 1}, {"st_other", 1},
			{"st_shndx", 2}, {"st_value", 8}, {"st_size", 8}}...),
	}
	relLayout = bothWidths("Rel", func(word uint64) []member {
		return []member{{"r_offset", word}, {"r_info", word}}
	})
	relaLayout = bothWidths("Rela", func(word uint64) []member {
		return []member{{"r_offset", word}, {"r_info", word}, {"r_addend", word}}
	})
	dynamicLayout = bothWidths("Dyn", func(word uint64) []member {
		return []member{{"d_tag", word}, {"d_val", word}}
	})
	noteLayout = bothWidths("Nhdr", func(uint64) []member {
		return []member{{"n_namesz", 4}, {"n_descsz", 4}, {"n_type", 4}}
	})
)

func (f *File) layout(l layouts) *layout {
	if f.Is64 {
		return l.wide
	}
	return l.narrow
}

// Record is one C structure at its place in a file. The zero Record has no fields.
type Record struct {
	data   []byte
	order  binary.ByteOrder
	layout *layout
	// At is the file offset of the structure's first byte.
	At uint64
}

func (f *File) record(l layouts, offset uint64) Record {
	return Record{f.Data, f.Order, f.layout(l), offset}
}

// Field is a run of bytes with one meaning. To edit it, write Size bytes at Offset.
type Field struct {
	// Name is the C name of a structure's field, or one of this package's constants.
	Name         string
	Offset, Size uint64
	// Value is the number that the bytes spell, for a field of at most 8 bytes.
	Value uint64
}

// End is the offset just after the field.
func (f Field) End() uint64 { return f.Offset + f.Size }

// Meaning says in one sentence what the field is for.
func (f Field) Meaning() lang.Message { return meanings[f.Name] }

// Struct is the structure's name in <elf.h>.
func (r Record) Struct() string {
	if r.layout == nil {
		return ""
	}
	return r.layout.name
}

// Len is the size of the structure in bytes.
func (r Record) Len() uint64 {
	if r.layout == nil {
		return 0
	}
	return r.layout.size
}

// All yields the structure's fields in the order of their bytes.
func (r Record) All(yield func(Field) bool) {
	if r.layout == nil {
		return
	}
	offset := r.At
	for _, m := range r.layout.members {
		if !yield(Field{m.name, offset, m.size, number(r.order, clip(r.data, offset, m.size))}) {
			return
		}
		offset += m.size
	}
}

// Field is the field of that name, or the zero Field.
func (r Record) Field(name string) Field {
	if r.layout == nil {
		return Field{}
	}
	offset := r.At
	for _, m := range r.layout.members {
		if m.name == name {
			return Field{name, offset, m.size, number(r.order, clip(r.data, offset, m.size))}
		}
		offset += m.size
	}
	return Field{}
}

// Get is the value of a field. Bytes past the end of the file count as absent.
func (r Record) Get(name string) uint64 { return r.Field(name).Value }

func (r Record) fieldAt(offset uint64) Field {
	for field := range r.All {
		if offset < field.End() {
			return field
		}
	}
	return Field{}
}

func number(order binary.ByteOrder, data []byte) uint64 {
	var word [8]byte
	if len(data) > len(word) {
		return 0
	}
	// The two orders are named here because a call through the interface would put word on the heap.
	if order == binary.BigEndian {
		copy(word[len(word)-len(data):], data)
		return binary.BigEndian.Uint64(word[:])
	}
	copy(word[:], data)
	return binary.LittleEndian.Uint64(word[:])
}

// SignExtend reads the low size bytes of value as a two's complement number.
func SignExtend(value, size uint64) int64 {
	if size == 0 || size >= 8 {
		return int64(value)
	}
	shift := 64 - 8*size
	return int64(value<<shift) >> shift
}

// records cuts a section into structures.
func (f *File) records(s *Section, l layouts) []Record {
	size := f.layout(l).size
	records := make([]Record, uint64(len(s.Data))/size)
	for i := range records {
		records[i] = f.record(l, s.Offset+uint64(i)*size)
	}
	return records
}
