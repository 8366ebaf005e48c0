package sections

import (
	"cmp"
	"debug/elf"
	"math/bits"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
)

// A section marked SHF_MERGE is a row of constants or strings whose addresses do not matter, so
// equal ones can be shared. As in GNU ld 2.40, each stays in the first section that has it, and a
// string that is the tail of another ("ok" of "look") is kept only there.

func isMergeable(h elfio.SectionHeader) bool {
	align := max(h.Align, 1)
	if h.Flags&elf.SHF_MERGE == 0 || h.EntrySize == 0 || h.Size%h.EntrySize != 0 {
		return false
	}
	if h.EntrySize < align {
		return h.Flags&elf.SHF_STRINGS != 0 && h.EntrySize&(h.EntrySize-1) == 0
	}
	return h.EntrySize%align == 0
}

// poolKey says which sections may share with each other.
type poolKey struct {
	output      string
	strings     bool
	unit, align uint64
}

type pool struct {
	poolKey
	sections  []inputSection
	constants []constant
	slots     []slot // an open-addressed table, since a map would hash each text on this one thread
}

type slot struct {
	hash   uint32
	number int32 // the constant's index plus one
}

type constant struct {
	text    string // with its terminator
	align   uint32
	host    int32 // the constant whose end holds this one's bytes; its own index if it is written
	section resolve.SectionID
	offset  uint32
}

func (c *Fragments) mergeConstants(p *resolve.Program, s *Selection) {
	var pools []*pool
	byKey := map[poolKey]*pool{}
	for _, f := range p.Objects {
		for i, fate := range s.Fates[f.FirstSection:][:f.Object.NumSections] {
			if fate != Merged {
				continue
			}
			h := f.Object.Section(i)
			key := poolKey{s.OutputName(f, i), h.Flags&elf.SHF_STRINGS != 0, h.EntrySize, max(h.Align, 1)}
			if byKey[key] == nil {
				byKey[key] = &pool{poolKey: key}
				pools = append(pools, byKey[key])
			}
			byKey[key].sections = append(byKey[key].sections, inputSection{f, i})
		}
	}
	parallel.For(len(pools), func(i int) { pools[i].merge(c) })
}

func (p *pool) merge(c *Fragments) {
	// Until constants have their places, a piece's Out is its hash, and then the index of its constant.
	allPadded, total := true, 0
	cuts := make([]Split, len(p.sections))
	parallel.For(len(cuts), func(i int) { cuts[i].Fragments = p.split(p.contents(i)) })
	for i, s := range p.sections {
		c.bySection[s.file.SectionID(s.index)], total = &cuts[i], total+len(cuts[i].Fragments)
	}
	p.constants, p.slots = make([]constant, 0, total), make([]slot, 2<<bits.Len(uint(total)))
	for i, s := range p.sections {
		data := p.contents(i)
		for n := range cuts[i].Fragments {
			p.add(s.file.SectionID(s.index), data, &cuts[i].Fragments[n])
		}
		allPadded = allPadded && uint64(len(data))%p.align == 0
	}
	if p.strings && !IsDebug(p.output) { // there it would save little, and no address depends on it
		p.shareTails()
	}
	var last *Split
	for i := range p.constants {
		if k := &p.constants[i]; int(k.host) == i {
			last = c.bySection[k.section]
			k.offset = uint32(elfio.AlignUp(last.Size, uint64(k.align)))
			last.Size = uint64(k.offset) + uint64(len(k.text))
		}
	}
	if allPadded && last != nil {
		last.Size = elfio.AlignUp(last.Size, p.align)
	}
	for _, s := range p.sections {
		pieces := c.bySection[s.file.SectionID(s.index)].Fragments
		for i := range pieces {
			piece, holder := &pieces[i], int32(pieces[i].OutputOffset)
			for p.constants[holder].host != holder {
				holder, piece.Written = p.constants[holder].host, false
			}
			k := &p.constants[holder]
			piece.Section, piece.OutputOffset = k.section, k.offset+uint32(len(k.text))-piece.Size
		}
	}
}

func (p *pool) contents(i int) string {
	return elfio.View(p.sections[i].file.Object.Contents(p.sections[i].index))
}

// alignAt gives the alignment that the piece at an offset has, and must keep.
func (p *pool) alignAt(at uint32) uint32 {
	if !p.strings {
		return 1
	}
	return 1 << bits.TrailingZeros64(uint64(at)|p.align)
}

func (p *pool) split(data string) []Fragment {
	unit, count := int(p.unit), len(data)/int(p.unit)
	if p.strings && unit == 1 && p.align == 1 {
		count = strings.Count(data, "\x00")
	} else if p.strings {
		count = 0
	}
	pieces, terminator, sawEmpty := make([]Fragment, 0, count), strings.Repeat("\x00", unit), false
	for at := 0; at < len(data); {
		size := unit
		if p.strings {
			size = stringSize(data[at:], terminator)
		}
		// Zeros after a string are padding, except that the first aligned one may be the string "".
		isPadding := p.strings && at > 0 && size == unit && (sawEmpty || uint64(p.alignAt(uint32(at))) < p.align)
		if !isPadding || p.align <= p.unit {
			sawEmpty = sawEmpty || at > 0 && size == unit
			pieces = append(pieces, Fragment{InputOffset: uint32(at), Size: uint32(size), OutputOffset: uint32(xxhash.Sum64String(data[at : at+size]))})
		}
		at += size
	}
	return pieces
}

// stringSize includes the terminator, if there is one.
func stringSize(data, terminator string) int {
	if len(terminator) == 1 {
		if end := strings.IndexByte(data, 0); end >= 0 {
			return end + 1
		}
		return len(data)
	}
	size := len(terminator)
	for size < len(data) && !strings.HasSuffix(data[:size], terminator) {
		size += len(terminator)
	}
	return size
}

func (p *pool) add(id resolve.SectionID, data string, piece *Fragment) {
	text, align, hash := data[piece.InputOffset:][:piece.Size], p.alignAt(piece.InputOffset), piece.OutputOffset
	var found *slot
	for i := int(hash); found == nil; i++ {
		if s := &p.slots[i&(len(p.slots)-1)]; s.number == 0 || s.hash == hash && p.constants[s.number-1].text == text {
			found = s
		}
	}
	piece.Written = found.number == 0 || p.constants[found.number-1].align < align
	if piece.Written {
		next := int32(len(p.constants))
		if found.number != 0 {
			p.constants[found.number-1].host = next // the better aligned copy serves both
		}
		*found, p.constants = slot{hash, next + 1}, append(p.constants, constant{text: text, align: align, host: next, section: id})
	}
	piece.OutputOffset = uint32(found.number - 1)
}

// shareTails sorts the strings by their ends, which puts each just before those it is a tail of.
func (p *pool) shareTails() {
	type ending struct {
		last  uint64 // its last bytes, backwards, which settle most comparisons
		phase uint32
		index int32
	}
	order, sameAlign := make([]ending, 0, len(p.constants)), true
	for i, k := range p.constants {
		if int(k.host) == i {
			order = append(order, ending{last: lastBytes(k.text), index: int32(i)})
			sameAlign = sameAlign && k.align == p.constants[order[0].index].align
		}
	}
	// A tail must start as aligned as its host, so only lengths that agree in their low bits go together.
	if align := p.constants[order[0].index].align; sameAlign && uint64(align) > p.unit {
		for i, e := range order {
			order[i].phase = uint32(len(p.constants[e.index].text)-int(p.unit)) & (align - 1)
		}
	}
	parallel.Sort(order, func(a, b ending) int {
		if a.phase != b.phase {
			return cmp.Compare(a.phase, b.phase)
		} else if a.last != b.last {
			return cmp.Compare(a.last, b.last)
		}
		return CompareEnds(p.constants[a.index].text, p.constants[b.index].text)
	})
	host := order[len(order)-1].index
	for _, e := range slices.Backward(order[:len(order)-1]) {
		k, h := &p.constants[e.index], &p.constants[host]
		if h.align >= k.align && strings.HasSuffix(h.text, k.text) && uint32(len(h.text)-len(k.text))%k.align == 0 {
			k.host = host
		} else {
			host = e.index
		}
	}
}

func lastBytes(text string) (last uint64) {
	for i := range min(len(text), 8) {
		last |= uint64(text[len(text)-1-i]) << (56 - 8*i)
	}
	return last
}

// CompareEnds orders strings as if they were written backwards.
func CompareEnds(a, b string) int {
	for i := 1; i <= min(len(a), len(b)); i++ {
		if x, y := a[len(a)-i], b[len(b)-i]; x != y {
			return cmp.Compare(x, y)
		}
	}
	return cmp.Compare(len(a), len(b))
}
