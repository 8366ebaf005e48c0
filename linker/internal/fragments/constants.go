package fragments

import (
	"debug/elf"
	"math/bits"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
)

// A pool is a set of mergeable sections that may share their contents with each other.
type pool struct {
	poolKey
	sections  []member
	constants []constant // each different string or constant, in the order first met
	index     constantIndex
}

// poolKey is what the sections of a pool have in common.
type poolKey struct {
	output      string
	strings     bool   // they hold strings, and not constants of one size
	unit, align uint64 // unit is the size of a character, or of a constant
}

type member struct {
	id   resolve.SectionID
	data string
}

type constant struct {
	text    string // with its terminator
	align   uint32
	host    int32 // the constant whose end holds this one's bytes; its own index if it is written
	section resolve.SectionID
	offset  uint32
}

func (m *Map) mergeConstants(p *resolve.Program, selection *sections.Selection) {
	var pools []*pool
	byKey := map[poolKey]*pool{}
	for _, f := range p.Objects {
		for i, fate := range selection.FatesOf(f) {
			if fate != sections.Merged {
				continue
			}
			h := f.Object.Section(i)
			key := poolKey{selection.OutputName(f, i), h.Flags&elf.SHF_STRINGS != 0, h.EntrySize, max(h.Align, 1)}
			if byKey[key] == nil {
				byKey[key] = &pool{poolKey: key}
				pools = append(pools, byKey[key])
			}
			byKey[key].sections = append(byKey[key].sections, member{f.SectionID(i), elfio.View(f.Object.Contents(i))})
		}
	}
	parallel.For(len(pools), func(i int) { pools[i].merge(m) })
}

// merge leaves one copy of each constant. As in GNU ld 2.40, it stays in the first section that has it.
//
// A large link has millions of fragments, so they carry their own scratch space: until the last
// step, a fragment's OutputOffset holds first the hash of its bytes, and then its constant's index.
func (p *pool) merge(m *Map) {
	splits, total := make([]Split, len(p.sections)), 0
	parallel.For(len(splits), func(i int) { splits[i].Fragments = p.split(p.sections[i].data) })
	for i, s := range p.sections {
		m.bySection[s.id] = &splits[i]
		total += len(splits[i].Fragments)
	}
	p.constants, p.index = make([]constant, 0, total), newConstantIndex(total)
	for i, s := range p.sections {
		for n := range splits[i].Fragments {
			p.add(s, &splits[i].Fragments[n])
		}
	}
	if p.strings && !sections.IsDebug(p.output) { // in debug information it would save little
		p.shareTails()
	}
	p.assignOffsets(m)
	for _, split := range splits {
		for i := range split.Fragments {
			p.pointAtConstant(&split.Fragments[i])
		}
	}
}

// split divides a section into its constants, or into its strings.
func (p *pool) split(data string) []Fragment {
	unit := int(p.unit)
	terminator, sawEmpty := strings.Repeat("\x00", unit), false
	fragments := make([]Fragment, 0, p.expectedFragments(data))
	for at := 0; at < len(data); {
		size := unit
		if p.strings {
			size = stringSize(data[at:], terminator)
		}
		// Zeros after a string are padding, except that the first aligned one may be the string "".
		isPadding := p.strings && at > 0 && size == unit && (sawEmpty || uint64(p.alignAt(uint32(at))) < p.align)
		if !isPadding || p.align <= p.unit {
			sawEmpty = sawEmpty || at > 0 && size == unit
			hash := uint32(xxhash.Sum64String(data[at : at+size]))
			fragments = append(fragments, Fragment{InputOffset: uint32(at), Size: uint32(size), OutputOffset: hash})
		}
		at += size
	}
	return fragments
}

// expectedFragments counts a section's fragments where that is quick, so that their list need not grow.
func (p *pool) expectedFragments(data string) int {
	switch {
	case !p.strings:
		return len(data) / int(p.unit)
	case p.unit == 1 && p.align == 1:
		return strings.Count(data, "\x00")
	}
	return 0
}

// stringSize measures the first string in data, with its terminator if it has one.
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

// alignAt gives the alignment that the fragment at an offset has, and must keep.
func (p *pool) alignAt(offset uint32) uint32 {
	if !p.strings {
		return 1
	}
	return 1 << bits.TrailingZeros64(uint64(offset)|p.align)
}

// add makes a fragment a new constant, unless an equal one with enough alignment is known.
func (p *pool) add(s member, fragment *Fragment) {
	text, align := s.data[fragment.InputOffset:][:fragment.Size], p.alignAt(fragment.InputOffset)
	known := p.index.find(p.constants, text, fragment.OutputOffset)
	fragment.Written = known.isEmpty() || p.constants[known.constant()].align < align
	if fragment.Written {
		next := int32(len(p.constants))
		if !known.isEmpty() {
			p.constants[known.constant()].host = next // the better aligned copy serves both
		}
		known.set(fragment.OutputOffset, next)
		p.constants = append(p.constants, constant{text: text, align: align, host: next, section: s.id})
	}
	fragment.OutputOffset = uint32(known.constant())
}

// assignOffsets packs the constants that are written, each into its own section.
func (p *pool) assignOffsets(m *Map) {
	var last *Split
	for i := range p.constants {
		if c := &p.constants[i]; int(c.host) == i {
			last = m.bySection[c.section]
			c.offset = uint32(elfio.AlignUp(last.Size, uint64(c.align)))
			last.Size = uint64(c.offset) + uint64(len(c.text))
		}
	}
	// If every input ended at a multiple of its alignment, GNU ld makes the output do so too.
	isUnpadded := func(s member) bool { return uint64(len(s.data))%p.align != 0 }
	if last != nil && !slices.ContainsFunc(p.sections, isUnpadded) {
		last.Size = elfio.AlignUp(last.Size, p.align)
	}
}

// pointAtConstant tells a fragment where the one copy of its bytes is.
func (p *pool) pointAtConstant(fragment *Fragment) {
	host := int32(fragment.OutputOffset)
	for p.constants[host].host != host {
		host, fragment.Written = p.constants[host].host, false
	}
	c := &p.constants[host]
	fragment.Section, fragment.OutputOffset = c.section, c.offset+uint32(len(c.text))-fragment.Size
}
