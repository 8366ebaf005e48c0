package objfile

import (
	"bytes"
	"debug/elf"
	"sort"
)

// Region is a kind of part of a file.
type Region uint8

// The parts of an ELF file come first, and then those of an archive.
const (
	InGap Region = iota
	InHeader
	InSegmentTable
	InSectionTable
	InSection
	InSegment // in a segment of a file that has no section table
	InArchiveMagic
	InMemberHeader
	InArchiveIndex
	InLongNames
	InMember
)

// These constants name the fields that are not part of a C structure.
const (
	Padding      = "padding"
	Code         = "code"
	Contents     = "contents"
	Text         = "string"
	Pointer      = "pointer"
	GroupFlags   = "group flags"
	GroupMember  = "group member"
	VersionIndex = "version index"
	NoteName     = "note name"
	NoteContents = "note contents"
	FrameCIE     = "CIE"
	FrameFDE     = "FDE"
	FrameEnd     = "terminator"
)

// Place says what a byte belongs to. Its Field always covers the byte.
type Place struct {
	Field
	Region Region
	// Section is the index of the section that holds the byte, in the region InSection.
	Section int
	// Index counts the entry of a table, or the member of an archive. It is -1 elsewhere.
	Index int
	// Record is the C structure that the field is part of, if any.
	Record Record
}

// Locate says what the byte at an offset inside the file belongs to. Where the parts of a
// damaged file overlap, the headers win, and then the earlier section.
func (f *File) Locate(offset uint64) Place {
	if offset < f.Header.Len() {
		return Place{Field: f.Header.fieldAt(offset), Region: InHeader, Index: -1, Record: f.Header}
	}
	// Where parts overlap, the part that holds the byte ends at the start of the next part that takes precedence.
	start, end := f.Header.Len(), uint64(len(f.Data))
	holds := func(at, size uint64) bool {
		switch {
		case size == 0:
		case offset < at:
			end = min(end, at)
		case offset-at >= size:
			start = max(start, at+size)
		default:
			return true
		}
		return false
	}
	place := func(p Place, region Region) Place {
		p.Region = region
		first := max(p.Offset, start)
		p.Offset, p.Size = first, min(p.End(), end)-first
		return p
	}
	if n := uint64(len(f.Segments)); n > 0 && holds(f.Segments[0].At, n*f.Segments[0].Len()) {
		return place(f.entryAt(segmentLayout, f.Segments[0].At, offset), InSegmentTable)
	}
	if n := uint64(len(f.Sections)); n > 0 && holds(f.Sections[0].At, n*f.Sections[0].Len()) {
		return place(f.entryAt(sectionLayout, f.Sections[0].At, offset), InSectionTable)
	}
	for i := range f.Sections {
		if s := &f.Sections[i]; holds(s.Offset, uint64(len(s.Data))) {
			p := f.locateIn(s, offset-s.Offset)
			p.Section, end = i, min(end, s.Offset+uint64(len(s.Data)))
			return place(p, InSection)
		}
	}
	if len(f.Sections) == 0 {
		for _, p := range f.Segments {
			if size := uint64(len(f.slice(p.Offset, p.FileSize))); p.Type == elf.PT_LOAD && holds(p.Offset, size) {
				return place(Place{Field: Field{Name: Contents, Offset: p.Offset, Size: size}, Index: p.Index}, InSegment)
			}
		}
	}
	return Place{Field: Field{Name: Padding, Offset: start, Size: end - start}, Index: -1}
}

func (f *File) entryAt(l layouts, table, offset uint64) Place {
	size := f.layout(l).size
	index := (offset - table) / size
	r := f.record(l, table+index*size)
	return Place{Field: r.fieldAt(offset), Index: int(index), Record: r}
}

// entryLayout is the structure of which the section is an array, or the zero value.
func (s *Section) entryLayout() layouts {
	switch s.Type {
	case elf.SHT_SYMTAB, elf.SHT_DYNSYM:
		return symbolLayout
	case elf.SHT_REL:
		return relLayout
	case elf.SHT_RELA:
		return relaLayout
	case elf.SHT_DYNAMIC:
		return dynamicLayout
	}
	return layouts{}
}

// locateIn finds the field at an offset from the start of a section.
func (f *File) locateIn(s *Section, at uint64) Place {
	const strings = elf.SHF_MERGE | elf.SHF_STRINGS
	word := func(name string, size uint64) Place {
		p := f.span(s, name, at/size*size, size)
		p.Index = int(at / size)
		return p
	}
	switch {
	case s.Flags&elf.SHF_COMPRESSED != 0:
	case s.entryLayout().wide != nil:
		return f.entryAt(s.entryLayout(), s.Offset, s.Offset+at)
	case s.Type == elf.SHT_STRTAB, s.Name == ".interp", s.Flags&strings == strings && s.EntrySize == 1:
		start := uint64(bytes.LastIndexByte(s.Data[:at], 0) + 1)
		rest, _, _ := bytes.Cut(s.Data[at:], []byte{0})
		return f.span(s, Text, start, at-start+uint64(len(rest))+1)
	case s.Type == elf.SHT_NOTE:
		return f.locateInNotes(s, at)
	case s.Type == elf.SHT_GROUP && at < 4:
		return word(GroupFlags, 4)
	case s.Type == elf.SHT_GROUP:
		return word(GroupMember, 4)
	case s.Type == elf.SHT_GNU_VERSYM:
		return word(VersionIndex, 2)
	case s.Type == elf.SHT_INIT_ARRAY, s.Type == elf.SHT_FINI_ARRAY, s.Type == elf.SHT_PREINIT_ARRAY,
		s.Name == ".got", s.Name == ".got.plt":
		return word(Pointer, f.WordSize())
	case s.Name == ".eh_frame":
		return f.locateInFrames(s, at)
	case s.IsCode():
		return f.span(s, Code, 0, uint64(len(s.Data)))
	}
	return f.span(s, Contents, 0, uint64(len(s.Data)))
}

func (f *File) span(s *Section, name string, start, size uint64) Place {
	return Place{Field: Field{name, s.Offset + start, size, number(f.Order, clip(s.Data, start, size))}, Index: -1}
}

func (f *File) locateInNotes(s *Section, at uint64) Place {
	align := uint64(4)
	if s.Align == 8 {
		align = 8
	}
	roundUp := func(n uint64) uint64 { return (n + align - 1) / align * align }
	for start, index := uint64(0), 0; ; index++ {
		r := f.record(noteLayout, s.Offset+start)
		name := start + r.Len()
		contents := roundUp(name + r.Get("n_namesz"))
		next := roundUp(contents + r.Get("n_descsz"))
		switch {
		case at < name:
			return Place{Field: r.fieldAt(s.Offset + at), Index: index, Record: r}
		case at < contents:
			return f.span(s, NoteName, name, contents-name)
		case at < next:
			return f.span(s, NoteContents, contents, next-contents)
		}
		start = next
	}
}

// locateInFrames finds a record of .eh_frame. Each begins with its length, then a word that is 0 in a CIE.
func (f *File) locateInFrames(s *Section, at uint64) Place {
	wordAt := func(offset uint64) uint64 { return number(f.Order, clip(s.Data, offset, 4)) }
	starts, done := f.frames[s.Index]
	if !done {
		for start := uint64(0); start < uint64(len(s.Data)); start += 4 + wordAt(start) {
			starts = append(starts, start)
		}
		f.frames[s.Index] = starts
	}
	index := sort.Search(len(starts), func(i int) bool { return starts[i] > at }) - 1
	start, name := starts[index], FrameFDE
	if wordAt(start) == 0 {
		name = FrameEnd
	} else if wordAt(start+4) == 0 {
		name = FrameCIE
	}
	p := f.span(s, name, start, 4+wordAt(start))
	p.Index = index
	return p
}
