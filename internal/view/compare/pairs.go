package compare

import (
	"cmp"
	"debug/elf"
	"slices"

	"glasslink/internal/objfile"
	"glasslink/internal/toolchain"
	"glasslink/linker/record"
)

// These constants index the two sides of a pair.
const (
	glasslink = iota
	gnuLD
)

// A pair is the address of one symbol or section in each of the two output files.
type pair struct {
	name    string
	address [2]uint64
	present [2]bool
}

func (p pair) agrees() bool {
	return p.present == [2]bool{true, true} && p.address[glasslink] == p.address[gnuLD]
}

// pairing matches the symbols or sections of two files by name. Statics that share a name are matched in
// the order of their addresses.
type pairing map[string]*[2][]uint64

func (p pairing) add(side int, name string, address uint64) {
	if p[name] == nil {
		p[name] = new([2][]uint64)
	}
	p[name][side] = append(p[name][side], address)
}

func (p pairing) inAddressOrder() (all []pair) {
	for name, sides := range p {
		slices.Sort(sides[glasslink])
		slices.Sort(sides[gnuLD])
		for i := range max(len(sides[glasslink]), len(sides[gnuLD])) {
			both := pair{name: name}
			for side, addresses := range sides {
				if i < len(addresses) {
					both.address[side], both.present[side] = addresses[i], true
				}
			}
			all = append(all, both)
		}
	}
	slices.SortFunc(all, func(a, b pair) int {
		return cmp.Or(cmp.Compare(cmp.Or(a.address[:]...), cmp.Or(b.address[:]...)), cmp.Compare(a.name, b.name))
	})
	return all
}

// pairs reads the addresses out of the two files themselves. The record only says which names the
// student's files define.
func pairs(r *record.Record, ours, theirs []byte) (own, others, sections []pair) {
	isOwn := map[string]bool{}
	for _, s := range r.Symbols {
		if s.Winner != record.None && s.Mentions[s.Winner].File != record.None {
			file := r.Files[s.Mentions[s.Winner].File]
			isOwn[s.Name] = isOwn[s.Name] || file.Kind != record.SharedFile && !toolchain.IsRuntime(file.Path)
		}
	}
	symbols, placed := map[bool]pairing{true: {}, false: {}}, pairing{}
	for side, data := range [][]byte{glasslink: ours, gnuLD: theirs} {
		file := objfile.Read(data)
		for _, s := range file.Symbols(file.SymbolTable()) {
			if s.IsDefined() && s.Name != "" && s.Type != elf.STT_FILE && s.Type != elf.STT_SECTION {
				symbols[isOwn[s.Name]].add(side, s.Name, s.Value)
			}
		}
		for _, s := range file.Sections {
			if s.Flags&elf.SHF_ALLOC != 0 {
				placed.add(side, s.Name, s.Address)
			}
		}
	}
	return symbols[true].inAddressOrder(), symbols[false].inAddressOrder(), placed.inAddressOrder()
}
