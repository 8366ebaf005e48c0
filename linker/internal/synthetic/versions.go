package synthetic

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"path"
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/resolve"
)

// A library can keep an old definition of a name beside a new one, and tell them apart by versions
// such as GLIBC_2.34. A program records the version that it was linked with, and goes on getting it.
//
// Three sections hold this. .gnu.version gives each entry of .dynsym a number. .gnu.version_d names
// the numbers of the versions that the output defines, and .gnu.version_r those that it requires.

type versionContents struct {
	numbers []uint16         // by index in .dynsym
	defined []script.Version // the first stands for the file itself
	needed  []*neededVersions
}

// neededVersions are the versions that the output requires of one library.
type neededVersions struct {
	library *resolve.File
	names   []string
	numbers []uint16
}

func (s *Sections) numberVersions() {
	v, o := &s.versions, s.p.Options
	if len(s.p.Versions) > 0 {
		v.defined = append([]script.Version{{Name: cmp.Or(o.Soname, path.Base(o.Output))}}, s.p.Versions...)
	}
	next := uint16(resolve.FirstVersion + len(s.p.Versions))
	v.numbers = make([]uint16, 1, len(s.dynsym.ids))
	for _, id := range s.dynsym.ids[1:] {
		number := uint16(resolve.Unversioned)
		if id < 0 {
			number = uint16(-id)
		} else if sym := &s.p.Globals[id]; sym.DefinedHere() {
			number = sym.Version
		} else if name := s.p.ImportedVersion(id); name != "" {
			number = v.need(s.p.Files[sym.File], name, &next)
		}
		v.numbers = append(v.numbers, number)
	}
	s.needPackingLoader(&next)
}

// need gives the number of a library's version. A new one takes the next number.
func (v *versionContents) need(library *resolve.File, name string, next *uint16) uint16 {
	at := slices.IndexFunc(v.needed, func(n *neededVersions) bool { return n.library == library })
	if at < 0 {
		at, v.needed = len(v.needed), append(v.needed, &neededVersions{library: library})
	}
	n := v.needed[at]
	if !slices.Contains(n.names, name) {
		n.names, n.numbers = append(n.names, name), append(n.numbers, *next)
		*next++
	}
	return n.numbers[slices.Index(n.names, name)]
}

func (v *versionContents) names() (names []string) {
	for _, d := range v.defined {
		names = append(names, d.Name)
	}
	for _, n := range v.needed {
		names = append(names, n.names...)
	}
	return names
}

func (s *Sections) newVersionIndexes() Section {
	if len(s.versions.defined)+len(s.versions.needed) == 0 {
		return Section{}
	}
	data, _ := binary.Append(nil, le, s.versions.numbers)
	return Section{
		Name: ".gnu.version", Type: elf.SHT_GNU_VERSYM, Flags: readOnly, Align: 2, EntrySize: 2,
		Link: s.ID(DynSym), Data: data, symbolAt: symbolsAfter(0, s.dynsym.ids),
	}
}

// formatRevision starts each record of the other two sections.
const formatRevision = 1

// distanceToNext ends each record. The records form a linked list, so it is 0 in the last.
func distanceToNext(size int, isLast bool) uint32 {
	if isLast {
		return 0
	}
	return uint32(size)
}

// newVersionDefinitions makes a record for each version, followed by its name and those of its parents.
func (s *Sections) newVersionDefinitions() Section {
	const recordSize, nameSize = 20, 8
	var data []byte
	defined := s.versions.defined
	for i, version := range defined {
		names, number := append([]string{version.Name}, version.Parents...), uint16(i+1)
		entry := make([]byte, recordSize+nameSize*len(names))
		w := s.writer(entry)
		w.U16(formatRevision)
		w.U16(s.versionFlags(version, number))
		w.U16(number)
		w.U16(uint16(len(names)))
		w.U32(sysvHash(version.Name))
		w.U32(recordSize)
		w.U32(distanceToNext(len(entry), i == len(defined)-1))
		for n, name := range names {
			w.U32(s.dynstr.offsets[name])
			w.U32(distanceToNext(nameSize, n == len(names)-1))
		}
		data = append(data, entry...)
	}
	return Section{
		Name: ".gnu.version_d", Type: elf.SHT_GNU_VERDEF, Flags: readOnly, Align: s.word,
		Link: s.ID(DynStr), Info: uint32(len(defined)), Data: data,
	}
}

func (s *Sections) versionFlags(version script.Version, number uint16) uint16 {
	hasVersion := func(id resolve.SymbolID) bool {
		return id >= 0 && s.p.Globals[id].Version&^elfio.VersionHidden == number
	}
	switch {
	case number == 1:
		return uint16(elf.VER_FLG_BASE)
	case len(version.Global)+len(version.Local) == 0 && !slices.ContainsFunc(s.dynsym.ids, hasVersion):
		return uint16(elf.VER_FLG_WEAK) // it has no symbols
	}
	return 0
}

// newVersionNeeds makes a record for each library, followed by one for each version required of it.
// Like GNU ld's, the lists run from the last that was met to the first.
func (s *Sections) newVersionNeeds() Section {
	const recordSize = 16
	var data []byte
	for i, needed := range slices.Backward(s.versions.needed) {
		entry := make([]byte, recordSize*(1+len(needed.names)))
		w := s.writer(entry)
		w.U16(formatRevision)
		w.U16(uint16(len(needed.names)))
		w.U32(s.dynstr.offsets[needed.library.Soname])
		w.U32(recordSize)
		w.U32(distanceToNext(len(entry), i == 0))
		for n, name := range slices.Backward(needed.names) {
			w.U32(sysvHash(name))
			w.U16(0) // no flags
			w.U16(needed.numbers[n])
			w.U32(s.dynstr.offsets[name])
			w.U32(distanceToNext(recordSize, n == 0))
		}
		data = append(data, entry...)
	}
	return Section{
		Name: ".gnu.version_r", Type: elf.SHT_GNU_VERNEED, Flags: readOnly, Align: s.word,
		Link: s.ID(DynStr), Info: uint32(len(s.versions.needed)), Data: data,
	}
}
