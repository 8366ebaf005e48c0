package writer

import (
	"debug/elf"
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/layout"
	"glasslink/linker/record"
)

// A PIE has the type of a shared library, since the loader treats both alike.
var fileTypes = map[record.Kind]elf.Type{
	record.Executable: elf.ET_EXEC, record.PIE: elf.ET_DYN, record.Library: elf.ET_DYN, record.Relocatable: elf.ET_REL,
}

// writeHeaders writes the ELF header and the program headers at the start of the file, and the
// section headers at its end.
func (w *Writer) writeHeaders() {
	l, class := w.layout, w.p.Arch.Class
	header := elfio.Header{
		Type: fileTypes[w.p.Options.Kind], Machine: w.p.Arch.Machine, Entry: l.Entry, SectionOffset: l.SectionTable,
		ProgramCount: uint16(len(l.Segments)), SectionNames: elfio.ShortIndex(uint32(len(l.Outputs))),
	}
	var first elfio.SectionHeader // all zeros, except for the numbers that are too large for the ELF header
	if count := 1 + len(l.Outputs); count < int(elf.SHN_LORESERVE) {
		header.SectionCount = uint16(count)
	} else {
		first.Size = uint64(count)
	}
	if header.SectionNames == uint16(elf.SHN_XINDEX) {
		first.Link = uint32(len(l.Outputs))
	}
	isAtZero := func(s layout.Segment) bool { return s.Type == elf.PT_LOAD && s.Address == 0 }
	if w.p.Options.Kind == record.PIE && !slices.ContainsFunc(l.Segments, isAtZero) {
		header.Type = elf.ET_EXEC // a PIE that was given an address is meant to be loaded there
	}
	if len(l.Segments) > 0 {
		header.ProgramOffset = class.HeaderSize()
	}
	if w.synthetic.UsesGNUExtensions() {
		header.OSABI = elf.ELFOSABI_LINUX
	}
	start := w.at(w.file)
	start.Header(header)
	for _, s := range l.Segments {
		start.ProgramHeader(s.ProgramHeader)
	}
	end := w.at(w.file[l.SectionTable:])
	end.SectionHeader(first)
	for _, o := range l.Outputs {
		end.SectionHeader(o.SectionHeader)
	}
}
