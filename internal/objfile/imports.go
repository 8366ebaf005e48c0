package objfile

import (
	"debug/elf"

	"glasslink/linker/reloc"
)

// ImportsAndExports sorts the names in .dynsym. A library's variable that a program holds a copy of, such as stderr,
// is defined there, but is an import: the dynamic loader must find the original.
func (f *File) ImportsAndExports() (imports, exports []*Symbol) {
	table := f.SectionOfType(elf.SHT_DYNSYM)
	if table == nil {
		return nil, nil
	}
	all, copies := f.Symbols(table.Index), f.copies()
	for i := range all {
		switch s := &all[i]; {
		case s.Name == "" || s.Bind == elf.STB_LOCAL || f.IsVersionName(s):
		case !s.IsDefined() || s.Type == elf.STT_OBJECT && copies[s.Value]:
			imports = append(imports, s)
		default:
			exports = append(exports, s)
		}
	}
	return imports, exports
}

// copies gives the addresses that copy relocations fill.
func (f *File) copies() map[uint64]bool {
	places := map[uint64]bool{}
	for _, table := range f.RelocationTables() {
		for _, r := range f.Relocations(table.Index) {
			if t, _ := reloc.Lookup(f.Machine, r.Type); t.AtLoad == reloc.CopyVariable {
				places[r.Offset] = true
			}
		}
	}
	return places
}

// IsVersionName tells whether a symbol is the one that a linker makes for each version that it defines.
func (f *File) IsVersionName(s *Symbol) bool {
	return s.Shndx == elf.SHN_ABS && f.VersionOf(s) == s.Name
}
