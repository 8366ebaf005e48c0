package synthetic

import (
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/relocs"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
)

// Most of a PIE's dynamic relocations say only "add the load address to this word", and the words are often
// neighbours, as in a table of pointers. -z pack-relative-relocs stores those in .relr.dyn: an address, and
// then bitmaps that each mark which of the next 63 words (31 on i386) need the same. A bitmap's lowest bit
// is 1, which tells it from an address.

// packedPlace is a word that .relr.dyn covers.
type packedPlace struct {
	section resolve.SectionID
	offset  uint64
}

// listPackedPlaces finds the relative relocations whose places are sure to be aligned.
func (s *Sections) listPackedPlaces() {
	if !s.p.Options.PackRelative || !s.p.Options.PIC() {
		return
	}
	for i, word := range s.got.words {
		if word.reloc == arch.DynRelative {
			s.packed = append(s.packed, packedPlace{s.ID(GOT), uint64(i) * s.word})
		}
	}
	for _, f := range s.p.Objects {
		for i, fate := range s.selection.FatesOf(f) {
			if h := f.Object.Section(i); fate != sections.Copied || h.Flags&elf.SHF_ALLOC == 0 || h.Align < s.word || !s.selection.KeepsAlignment(f.SectionID(i)) {
				continue
			}
			for r := s.needs.Read(f, i); r.Next(); {
				if r.Fault == relocs.NoFault && r.Offset%s.word == 0 && s.needs.RelocError(r) == nil && s.needs.LoaderWork(r.Symbol, r.Use()) == relocs.AddBase {
					s.packed = append(s.packed, packedPlace{f.SectionID(i), r.Offset})
				}
			}
		}
	}
}

// newPackedRelocs makes .relr.dyn. Its size depends on the addresses, so the layout asks for it again in each round.
func (s *Sections) newPackedRelocs() Section {
	if len(s.packed) == 0 {
		return Section{}
	}
	return Section{Name: ".relr.dyn", Type: elfio.SectionRelr, Flags: readOnly, Align: s.word, EntrySize: s.word, Size: s.word, write: (*Placed).writePackedRelocs}
}

// PackedSize gives the size of .relr.dyn, if the sections have these addresses.
func (s *Sections) PackedSize(addressOf func(resolve.SectionID) uint64) uint64 {
	return uint64(len(s.pack(s.packedAddresses(addressOf)))) * s.word
}

func (s *Sections) packedAddresses(addressOf func(resolve.SectionID) uint64) []uint64 {
	addresses := make([]uint64, len(s.packed))
	for i, place := range s.packed {
		addresses[i] = addressOf(place.section) + place.offset
	}
	slices.Sort(addresses)
	return addresses
}

func (s *Sections) pack(addresses []uint64) (words []uint64) {
	span := (8*s.word - 1) * s.word // of one bitmap
	for len(addresses) > 0 {
		next := addresses[0] + s.word
		words, addresses = append(words, addresses[0]), addresses[1:]
		for ; len(addresses) > 0 && addresses[0]-next < span; next += span {
			bitmap := uint64(1)
			for ; len(addresses) > 0 && addresses[0]-next < span; addresses = addresses[1:] {
				bitmap |= 2 << ((addresses[0] - next) / s.word)
			}
			words = append(words, bitmap)
		}
	}
	return words
}

func (p *Placed) writePackedRelocs(out []byte) {
	w := p.writer(out)
	for _, word := range p.pack(p.packedAddresses(p.layout.Address)) {
		w.Address(word)
	}
	for len(w.Rest) > 0 { // an earlier round needed more room
		w.Address(1)
	}
}

// withoutPacked takes out of some dynamic relocations those that .relr.dyn covers.
func (p *Placed) withoutPacked(lists [][]elfio.Reloc) [][]elfio.Reloc {
	if len(p.packed) == 0 {
		return lists
	}
	addresses := p.packedAddresses(p.layout.Address)
	for i := range lists {
		lists[i] = slices.DeleteFunc(lists[i], func(r elfio.Reloc) bool {
			_, isPacked := slices.BinarySearch(addresses, r.Offset)
			return isPacked && r.Type == p.p.Arch.DynamicTypes[arch.DynRelative]
		})
	}
	return lists
}

// needPackingLoader makes the output require a version that only a glibc that reads .relr.dyn has. An older
// loader then refuses the file, where it would otherwise run it unrelocated.
func (s *Sections) needPackingLoader(next *uint16) {
	for _, n := range s.versions.needed {
		if len(s.packed) > 0 && strings.HasPrefix(n.library.Soname, "libc.so.") && strings.HasPrefix(n.names[0], "GLIBC_2.") {
			s.versions.need(n.library, "GLIBC_ABI_DT_RELR", next)
		}
	}
}

func (t *dynamicTable) addPackedRelocs() {
	if t.Has(PackedRelocs) {
		t.addAddress(elfio.TagRelr, PackedRelocs)
		t.add(elfio.TagRelrSize, func(p *Placed) uint64 { return p.layout.SizeOf(p.ID(PackedRelocs)) })
		t.addNumber(elfio.TagRelrEntry, t.word)
	}
}
