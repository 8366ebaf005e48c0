package synthetic

import (
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/internal/fragments"
)

// newDynStr makes .dynstr, which holds every name that the loader reads: of libraries, symbols and versions.
func (s *Sections) newDynStr() Section {
	if !s.p.Dynamic {
		return Section{}
	}
	var texts []string
	for _, entry := range s.textEntries() {
		texts = append(texts, entry.text)
	}
	for _, id := range s.dynsym.ids[1:] {
		texts = append(texts, s.dynamicName(id))
	}
	s.dynstr = newStringTable(append(texts, s.versions.names()...))
	return Section{Name: ".dynstr", Type: elf.SHT_STRTAB, Flags: readOnly, Align: 1, Data: s.dynstr.bytes}
}

// stringTable is a row of NUL-terminated strings. Other tables refer to one by its offset.
type stringTable struct {
	bytes   []byte
	offsets map[string]uint32
}

// newStringTable stores each text once. A text that is the end of another shares that one's bytes.
func newStringTable(texts []string) stringTable {
	byEnds := slices.Compact(slices.SortedFunc(slices.Values(texts), fragments.CompareEnds))
	hosts := make(map[string]string, len(byEnds)) // for each text, the one whose bytes it uses
	host := ""
	for _, text := range slices.Backward(byEnds) {
		if !strings.HasSuffix(host, text) {
			host = text
		}
		hosts[text] = host
	}
	t := stringTable{[]byte{0}, make(map[string]uint32, len(byEnds))}
	for _, text := range texts {
		host := hosts[text]
		if t.offsets[host] == 0 {
			t.offsets[host] = uint32(len(t.bytes))
			t.bytes = append(append(t.bytes, host...), 0)
		}
		t.offsets[text] = t.offsets[host] + uint32(len(host)-len(text))
	}
	return t
}
