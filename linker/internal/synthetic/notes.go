package synthetic

import (
	"crypto/sha1"
	"debug/elf"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

// note makes a note: the sizes of its owner's name and of the body, the type,
// and then the name and the body, each padded to 4 bytes.
func note(owner string, kind uint32, body []byte) []byte {
	owner += "\x00"
	b := le.AppendUint32(nil, uint32(len(owner)))
	b = le.AppendUint32(b, uint32(len(body)))
	b = le.AppendUint32(b, kind)
	return padTo4(slices.Concat(b, []byte(owner), body))
}

func padTo4(b []byte) []byte { return append(b, make([]byte, -len(b)&3)...) }

// newPropertyNote makes .note.gnu.property, which tells the loader what all the code is fit for.
func (s *Sections) newPropertyNote() Section {
	properties := s.selection.Notes.Properties
	if len(properties) == 0 {
		return Section{}
	}
	var body []byte
	for _, kind := range slices.Sorted(maps.Keys(properties)) {
		const valueSize = 4
		body = le.AppendUint32(body, kind)
		body = le.AppendUint32(body, valueSize)
		body = le.AppendUint32(body, properties[kind])
		body = append(body, make([]byte, s.word-valueSize)...)
	}
	return Section{Name: sections.PropertyNote, Type: elf.SHT_NOTE, Flags: readOnly, Align: s.word, Data: note("GNU", elfio.NoteProperties, body)}
}

// newBuildID makes .note.gnu.build-id, by which a debugger finds the debug information of this very
// build. Unless the command line gives the ID, it is zeros until WriteBuildID.
func (s *Sections) newBuildID() Section {
	asked := s.p.Options.BuildID
	if asked.Size == 0 {
		return Section{}
	}
	id := make([]byte, asked.Size)
	copy(id, asked.Fixed)
	return Section{Name: ".note.gnu.build-id", Type: elf.SHT_NOTE, Flags: readOnly, Align: 4, Data: note("GNU", elfio.NoteBuildID, id)}
}

// newPackageNote makes .note.package, by which a core dump tells which package each of its modules came from.
func (s *Sections) newPackageNote() Section {
	const packagingMetadata = 0xcafe1a7e
	o := s.p.Options
	if o.PackageNote == "" || o.Flat || o.Kind == record.Relocatable {
		return Section{}
	}
	body := padTo4([]byte(o.PackageNote + "\x00"))
	return Section{Name: ".note.package", Type: elf.SHT_NOTE, Flags: readOnly, Align: 4, Data: note("FDO", packagingMetadata, body)}
}

// WriteBuildID stores a hash of the finished file in the note. It is the SHA-1 of quick hashes of the
// file's parts, which can be made in parallel. A build ID tells builds apart, and is no defence against forgery.
func (p *Placed) WriteBuildID(file []byte, bytesOf func(resolve.SectionID) []byte) {
	if !p.layout.IsInFile(p.ID(BuildID)) || p.p.Options.BuildID.Fixed != nil {
		return
	}
	const partSize, hashSize = 256 << 10, 8
	parts := slices.Collect(slices.Chunk(file, partSize))
	hashes := make([]byte, len(parts)*hashSize)
	parallel.For(len(parts), func(i int) { le.PutUint64(hashes[i*hashSize:], xxhash.Sum64(parts[i])) })
	id := sha1.Sum(hashes)
	copy(bytesOf(p.ID(BuildID))[elfio.NoteHeaderSize:], id[:])
}
