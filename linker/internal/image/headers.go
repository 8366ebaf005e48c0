package image

import (
	"crypto/sha1"
	"debug/elf"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/tables"
	"glasslink/linker/record"
)

var fileTypes = map[record.Kind]elf.Type{
	record.Executable: elf.ET_EXEC, record.PIE: elf.ET_DYN, record.Library: elf.ET_DYN, record.Relocatable: elf.ET_REL,
}

func (im *Image) writeHeaders() {
	l, class := im.l, im.p.Arch.Class
	header := elfio.Header{
		Type: fileTypes[im.p.Options.Kind], Machine: im.p.Arch.Machine, Entry: im.Entry, SectionOffset: l.SectionTable,
		ProgramCount: uint16(len(l.Segments)), SectionCount: uint16(1 + len(l.Outputs)), SectionNames: uint16(len(l.Outputs)),
	}
	if len(l.Segments) > 0 {
		header.ProgramOffset = class.HeaderSize()
	}
	if im.usesGNU.Load() {
		header.OSABI = elf.ELFOSABI_LINUX
	}
	w := im.writer(im.file)
	w.Header(header)
	for _, s := range l.Segments {
		w.ProgramHeader(s.ProgramHeader)
	}
	w = im.writer(im.file[l.SectionTable+class.SectionHeaderSize():])
	for _, o := range l.Outputs {
		w.SectionHeader(o.SectionHeader)
	}
}

// writeBuildID names the output by its contents. It hashes the hashes of its parts, which can be
// worked out in parallel.
func (im *Image) writeBuildID() {
	if !im.t.Has(tables.BuildID) || im.p.Options.BuildID.Fixed != nil {
		return
	}
	const part = 256 << 10
	hashes := make([]byte, (len(im.file)+part-1)/part*sha1.Size)
	parallel.For(len(hashes)/sha1.Size, func(i int) {
		hash := sha1.Sum(im.file[i*part : min(len(im.file), (i+1)*part)])
		copy(hashes[i*sha1.Size:], hash[:])
	})
	id := sha1.Sum(hashes)
	copy(im.made(tables.BuildID)[tables.NoteHeaderSize:], id[:])
}
