package image

import (
	"crypto/sha1"
	"debug/elf"

	"github.com/cespare/xxhash/v2"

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

// writeBuildID names the output by its contents: the SHA-1 of its parts' hashes, which are quick to
// work out and can be in parallel. A build ID tells builds apart, and is no defence against forgery.
func (im *Image) writeBuildID() {
	if !im.t.Has(tables.BuildID) || im.p.Options.BuildID.Fixed != nil {
		return
	}
	const part, hashSize = 256 << 10, 8
	hashes := make([]byte, (len(im.file)+part-1)/part*hashSize)
	parallel.For(len(hashes)/hashSize, func(i int) {
		elfio.Put(hashes[i*hashSize:], hashSize, xxhash.Sum64(im.file[i*part:min(len(im.file), (i+1)*part)]))
	})
	id := sha1.Sum(hashes)
	copy(im.made(tables.BuildID)[tables.NoteHeaderSize:], id[:])
}
