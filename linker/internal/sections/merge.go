package sections

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"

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
	sections  []located
	constants []constant
	byText    map[string]int32
}

type constant struct {
	text   string // with its terminator
	align  uint32
	within int32 // the constant whose end holds this one's bytes; its own index if it is written
	home   resolve.SectionID
	out    uint32
}

func (c *Cuts) mergeConstants(p *resolve.Program, s *Selection) {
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
				byKey[key] = &pool{poolKey: key, byText: map[string]int32{}}
				pools = append(pools, byKey[key])
			}
			byKey[key].sections = append(byKey[key].sections, located{f, i})
		}
	}
	parallel.For(len(pools), func(i int) { pools[i].merge(c) })
}

func (p *pool) merge(c *Cuts) {
	// Until constants have their places, a piece's Out is the index of its constant.
	allPadded := true
	for _, s := range p.sections {
		id, data := s.file.SectionID(s.index), elfio.View(s.file.Object.Contents(s.index))
		c.bySection[id] = &Cut{Pieces: p.split(id, data)}
		allPadded = allPadded && uint64(len(data))%p.align == 0
	}
	if p.strings && !IsDebug(p.output) { // there it would save little, and no address depends on it
		p.shareTails()
	}
	var last *Cut
	for i := range p.constants {
		if k := &p.constants[i]; int(k.within) == i {
			last = c.bySection[k.home]
			k.out = uint32(elfio.AlignUp(last.Size, uint64(k.align)))
			last.Size = uint64(k.out) + uint64(len(k.text))
		}
	}
	if allPadded && last != nil {
		last.Size = elfio.AlignUp(last.Size, p.align)
	}
	for _, s := range p.sections {
		pieces := c.bySection[s.file.SectionID(s.index)].Pieces
		for i := range pieces {
			piece, holder := &pieces[i], int32(pieces[i].Out)
			for p.constants[holder].within != holder {
				holder, piece.Kept = p.constants[holder].within, false
			}
			k := &p.constants[holder]
			piece.Home, piece.Out = k.home, k.out+uint32(len(k.text))-piece.Size
		}
	}
}

func (p *pool) split(id resolve.SectionID, data string) (pieces []Piece) {
	unit := int(p.unit)
	terminator := strings.Repeat("\x00", unit)
	sawEmpty := false
	for at := 0; at < len(data); {
		size, align := unit, uint64(1)
		if p.strings {
			size = stringSize(data[at:], terminator)
			bits := uint64(at) | p.align
			align = bits & -bits
		}
		// Zeros after a string are padding, except that the first aligned one may be the string "".
		isPadding := p.strings && at > 0 && size == unit && (sawEmpty || align < p.align)
		if !isPadding || p.align <= p.unit {
			sawEmpty = sawEmpty || at > 0 && size == unit
			pieces = append(pieces, p.add(id, data[at:at+size], uint32(at), uint32(align)))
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

func (p *pool) add(id resolve.SectionID, text string, at, align uint32) Piece {
	index, known := p.byText[text]
	isNew := !known || p.constants[index].align < align
	if isNew {
		next := int32(len(p.constants))
		if known {
			p.constants[index].within = next // the better aligned copy serves both
		}
		index, p.byText[text] = next, next
		p.constants = append(p.constants, constant{text: text, align: align, within: next, home: id})
	}
	return Piece{In: at, Size: uint32(len(text)), Out: uint32(index), Kept: isNew}
}

// shareTails sorts the strings by their ends, which puts each just before those it is a tail of.
func (p *pool) shareTails() {
	var order []int32
	sameAlign := true
	for i, k := range p.constants {
		if int(k.within) == i {
			order = append(order, int32(i))
			sameAlign = sameAlign && k.align == p.constants[order[0]].align
		}
	}
	var phase int // a tail must start as aligned as its host, so only lengths that agree in these bits go together
	if align := uint64(p.constants[order[0]].align); sameAlign && align > p.unit {
		phase = int(align - 1)
	}
	slices.SortFunc(order, func(a, b int32) int {
		x, y := p.constants[a].text, p.constants[b].text
		if byPhase := cmp.Compare((len(x)-int(p.unit))&phase, (len(y)-int(p.unit))&phase); byPhase != 0 {
			return byPhase
		}
		return CompareEnds(x, y)
	})
	host := order[len(order)-1]
	for _, i := range slices.Backward(order[:len(order)-1]) {
		k, h := &p.constants[i], &p.constants[host]
		if h.align >= k.align && strings.HasSuffix(h.text, k.text) && uint32(len(h.text)-len(k.text))%k.align == 0 {
			k.within = host
		} else {
			host = i
		}
	}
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
