package synthetic

import "debug/elf"

// newSectionNames makes .shstrtab, which holds the names of the output sections. It is the one
// synthetic section that has no size yet: only the layout knows which output sections there are, so
// it calls NameSections and keeps the result.
func (s *Sections) newSectionNames() Section {
	return Section{
		Name: ".shstrtab", Type: elf.SHT_STRTAB, Align: 1,
		write: func(p *Placed, out []byte) { copy(out, p.layout.SectionNames()) },
	}
}

// NameSections gives the bytes of .shstrtab for some names, and the offset of each name in them.
func NameSections(names []string) (table []byte, offsets map[string]uint32) {
	table, offsets = []byte{0}, map[string]uint32{}
	for _, name := range names {
		if offsets[name] == 0 {
			offsets[name] = uint32(len(table))
			table = append(append(table, name...), 0)
		}
	}
	return table, offsets
}
