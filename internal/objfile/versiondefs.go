package objfile

import "debug/elf"

// A DefinedVersion is an entry of .gnu.version_d.
type DefinedVersion struct {
	Name  string
	Index uint16 // by which .gnu.version gives it to a symbol
}

// DefinedVersions lists the symbol versions that a shared library defines, without the entry that only
// names the library.
func (f *File) DefinedVersions() (versions []DefinedVersion) {
	s := f.SectionOfType(elf.SHT_GNU_VERDEF)
	if s == nil {
		return nil
	}
	// These are the offsets of the fields of an Elf_Verdef, which is the same in both classes.
	const flags, index, aux, next, size = 2, 4, 12, 16, 20
	field := func(at, size uint64) uint64 { return number(f.Order, clip(s.Data, at, size)) }
	for at := uint64(0); at+size <= uint64(len(s.Data)); at += field(at+next, 4) {
		if elf.DynamicVersionFlag(field(at+flags, 2))&elf.VER_FLG_BASE == 0 {
			name := f.StringAt(int(s.Link), field(at+field(at+aux, 4), 4))
			versions = append(versions, DefinedVersion{name, uint16(field(at+index, 2))})
		}
		if field(at+next, 4) < size {
			break
		}
	}
	return versions
}

// VersionOf is the version that a dynamic symbol is defined with, or "".
func (f *File) VersionOf(s *Symbol) string {
	index := f.versionIndex(s)
	for _, v := range f.DefinedVersions() {
		if v.Index == index && index != 0 {
			return v.Name
		}
	}
	return ""
}

// versionIndex is a dynamic symbol's entry in .gnu.version, or 0.
func (f *File) versionIndex(s *Symbol) uint16 {
	table := f.SectionOfType(elf.SHT_GNU_VERSYM)
	if table == nil || int(table.Link) != s.Table {
		return 0
	}
	return elf.VersionIndex(number(f.Order, clip(table.Data, uint64(s.Index)*2, 2))).Index()
}

// NeededVersionOf is the version of a library that a dynamic symbol asks for, or "".
func (f *File) NeededVersionOf(s *Symbol) string {
	table, index := f.SectionOfType(elf.SHT_GNU_VERNEED), uint64(f.versionIndex(s))
	if table == nil || index == 0 {
		return ""
	}
	// These are the offsets of the fields of an Elf_Verneed and of its Elf_Vernaux entries, in both classes.
	const aux, other, name, next, size = 8, 6, 8, 12, 16
	field := func(at, size uint64) uint64 { return number(f.Order, clip(table.Data, at, size)) }
	left := len(table.Data) / size // the chains of a damaged table may overlap
	for library := uint64(0); left > 0; library += field(library+next, 4) {
		for at := library + field(library+aux, 4); left > 0; at += field(at+next, 4) {
			left--
			if field(at+other, 2) == index {
				return f.StringAt(int(table.Link), field(at+name, 4))
			}
			if field(at+next, 4) == 0 {
				break
			}
		}
		if field(library+next, 4) == 0 {
			break
		}
	}
	return ""
}
