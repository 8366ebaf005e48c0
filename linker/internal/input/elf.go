package input

import (
	"debug/elf"
	"fmt"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/report"
)

// MaxAlign is the strictest alignment that a section or a COMMON may ask for.
const MaxAlign = 1 << 30

// MaxSize bounds a section that takes no file space, and a COMMON, so that sums cannot overflow.
const MaxSize = 1 << 46

// maxOverlap limits the total size of an object's sections, as a multiple of the file's size. Two
// sections may overlap after a size is edited by hand, but thousands that overlap would take gigabytes.
const maxOverlap = 4

// ELF is a file whose section table has been checked: every section lies inside the file.
type ELF struct {
	Name        string
	Data        []byte
	Class       elfio.Class
	Header      elfio.Header
	NumSections int

	sectionTable []byte
	sectionNames []byte
}

// ParseELF reads a file that Identify has accepted.
func ParseELF(name string, data []byte) (ELF, *diag.Diagnostic) {
	f := ELF{Name: name, Data: data, Class: elfio.ELF32}
	if elf.Class(data[elf.EI_CLASS]) == elf.ELFCLASS64 {
		f.Class = elfio.ELF64
	}
	if uint64(len(data)) < f.Class.HeaderSize() {
		return f, report.Truncated(name, "Elf_Ehdr", f.Class.HeaderSize(), len(data))
	}
	f.Header = f.Class.Header(data)
	if problem := f.findSectionTable(); problem != nil {
		return f, problem
	}
	var total uint64
	for i := 1; i < f.NumSections; i++ {
		h := f.Section(i)
		if problem := f.checkSection(i, h); problem != nil {
			return f, problem
		}
		if hasBytes(h) {
			total += h.Size
		}
	}
	if limit := maxOverlap * uint64(len(data)); total > limit {
		return f, report.OverLimit(name, "sum(sh_size)", total, limit)
	}
	return f, nil
}

func (f *ELF) findSectionTable() *diag.Diagnostic {
	h, entry, size := f.Header, f.Class.SectionHeaderSize(), uint64(len(f.Data))
	switch {
	case h.SectionOffset < f.Class.HeaderSize():
		return f.Damaged(h.SectionOffset, "e_shoff")
	case uint64(h.SectionHeaderSize) != entry:
		return f.Damaged(h.SectionHeaderSize, "e_shentsize")
	case !elfio.Fits(h.SectionOffset, entry, size):
		return report.Truncated(f.Name, "Elf_Shdr[]", h.SectionOffset+entry*uint64(max(h.SectionCount, 1)), len(f.Data))
	}
	// Counts too large for the header's 16 bits are kept in the unused first entry.
	var first elfio.SectionHeader
	f.Class.ReadSectionHeader(f.Data[h.SectionOffset:], 0, &first)
	count, names := uint64(h.SectionCount), uint64(h.SectionNames)
	if count == 0 {
		count = first.Size
	}
	if names == uint64(elf.SHN_XINDEX) {
		names = uint64(first.Link)
	}
	switch {
	case count == 0 || count > size:
		return f.Damaged(count, "e_shnum")
	case !elfio.Fits(h.SectionOffset, count*entry, size):
		return report.Truncated(f.Name, "Elf_Shdr[]", h.SectionOffset+count*entry, len(f.Data))
	}
	f.NumSections, f.sectionTable = int(count), f.Data[h.SectionOffset:][:count*entry]
	var ok bool
	f.sectionNames, ok = f.StringTable(uint32(names))
	if !ok {
		return f.Damaged(names, "e_shstrndx")
	}
	return nil
}

func (f *ELF) checkSection(i int, h elfio.SectionHeader) *diag.Diagnostic {
	switch {
	case h.NameOffset != 0 && int(h.NameOffset) >= len(f.sectionNames):
		return f.Damaged(h.NameOffset, "section[%d].sh_name", i)
	case h.Align&(h.Align-1) != 0:
		return f.Damaged(h.Align, "section[%d].sh_addralign", i)
	case h.Align > MaxAlign:
		return report.OverLimit(f.Name, f.SectionName(i)+" sh_addralign", h.Align, MaxAlign)
	case h.Type == elf.SHT_NOBITS && h.Size > MaxSize:
		return report.OverLimit(f.Name, f.SectionName(i)+" sh_size", h.Size, uint64(MaxSize))
	case hasBytes(h) && !elfio.Fits(h.Offset, h.Size, uint64(len(f.Data))):
		return report.Truncated(f.Name, fmt.Sprintf("section[%d] %s", i, f.SectionName(i)), h.Offset+h.Size, len(f.Data))
	}
	return nil
}

func hasBytes(h elfio.SectionHeader) bool {
	return h.Type != elf.SHT_NOBITS && h.Type != elf.SHT_NULL && h.Size != 0
}

// Damaged reports a field's impossible value. The field's name is a format.
func (f *ELF) Damaged(value any, field string, args ...any) *diag.Diagnostic {
	return report.Damaged(f.Name, fmt.Sprintf(field, args...), value)
}

// Section reads the header of section i.
func (f *ELF) Section(i int) (h elfio.SectionHeader) {
	f.ReadSection(i, &h)
	return h
}

// ReadSection is Section without copying the header, for what is asked of every section.
func (f *ELF) ReadSection(i int, h *elfio.SectionHeader) {
	f.Class.ReadSectionHeader(f.sectionTable, i, h)
}

// SectionName gives the name of section i.
func (f *ELF) SectionName(i int) string { return f.NameOf(f.Section(i)) }

// NameOf gives the name that a section header points to.
func (f *ELF) NameOf(h elfio.SectionHeader) string { return elfio.String(f.sectionNames, h.NameOffset) }

// NameHasPrefix tests the start of a section's name, which is quicker than finding the end of a long one.
func (f *ELF) NameHasPrefix(h elfio.SectionHeader, prefix string) bool {
	return strings.HasPrefix(elfio.View(f.sectionNames[h.NameOffset:]), prefix)
}

// Bytes gives a section's bytes as they are in the file.
func (f *ELF) Bytes(h elfio.SectionHeader) []byte {
	if !hasBytes(h) {
		return nil
	}
	return f.Data[h.Offset : h.Offset+h.Size : h.Offset+h.Size]
}

// StringTable gives the bytes of section i, if that is a whole string table.
func (f *ELF) StringTable(i uint32) ([]byte, bool) {
	if i == 0 || int(i) >= f.NumSections {
		return nil, false
	}
	h := f.Section(int(i))
	if h.Type != elf.SHT_STRTAB || !elfio.Fits(h.Offset, h.Size, uint64(len(f.Data))) {
		return nil, false
	}
	return f.Bytes(h), true
}
