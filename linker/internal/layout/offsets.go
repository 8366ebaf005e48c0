package layout

import (
	"debug/elf"

	"glasslink/linker/internal/elfio"
)

// assignFileOffsets lays out the file: the headers, the segments, the sections that are not loaded,
// and last the section headers.
func (b *builder) assignFileOffsets() {
	class, next := b.p.Arch.Class, b.headersSize
	for i := range b.Segments {
		if s := &b.Segments[i]; s.Type == elf.PT_LOAD {
			next = s.placeInFile(next)
		}
	}
	for i := range b.Segments { // the other segments only point at what is already placed
		switch s := &b.Segments[i]; {
		case s.Type == elf.PT_PHDR:
			s.FileSize = uint64(len(b.Segments)) * class.ProgramHeaderSize()
			s.MemorySize = s.FileSize
		case s.Type != elf.PT_LOAD && len(s.Outputs) > 0:
			s.Offset = s.Outputs[0].Offset
		}
	}
	for _, o := range b.Outputs {
		if !o.Is(elf.SHF_ALLOC) || len(b.Segments) == 0 {
			o.Offset = elfio.AlignUp(next, o.Align)
			next = min(o.Offset+o.FileSize(), sizeCap)
		}
	}
	b.SectionTable = elfio.AlignUp(next, class.Word())
	b.Size = b.SectionTable + uint64(1+len(b.Outputs))*class.SectionHeaderSize()
}

// placeInFile puts a loadable segment at or after a file offset, and gives the next free offset.
// mmap maps whole pages, so the segment must start at the same offset within a page in the file as in memory.
func (s *Segment) placeInFile(next uint64) uint64 {
	if !s.hasHeaders {
		s.Offset = next + (s.Address-next)%s.Align
	}
	for _, o := range s.Outputs {
		if o.Type == elf.SHT_NOBITS && !o.Is(elf.SHF_TLS) {
			o.Offset = s.Offset + s.FileSize
		} else {
			o.Offset = s.Offset + o.Address - s.Address
		}
	}
	if s.FileSize == 0 {
		s.Offset %= s.Align // it reads nothing, and must not point past the end of the file
		return next
	}
	return min(s.Offset+s.FileSize, sizeCap)
}
