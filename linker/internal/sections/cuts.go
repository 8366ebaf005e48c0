package sections

import (
	"sort"

	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
)

// Split describes a section that is not copied as it stands.
type Split struct {
	Fragments []Fragment // in the order of the input
	Size      uint64     // of what is left

	reversed bool // its contents move, but its symbols stay
}

// Fragment is a run of a cut section's bytes.
type Fragment struct {
	InputOffset, Size uint32
	// The same bytes are at the offset Out of the section Home, which is None if they are gone.
	Section      resolve.SectionID
	OutputOffset uint32
	Written      bool // this is the copy that is written
}

// Fragments holds every cut of a link.
type Fragments struct {
	Frames []Frame // the records that make up the output's .eh_frame, in order

	bySection []*Split
}

// MakeCuts merges equal strings and constants, and edits .eh_frame. total is the number of
// SectionIDs, those that the linker makes included.
func (s *Selection) MakeCuts(p *resolve.Program, total int, stubs StubFrames) *Fragments {
	c := &Fragments{bySection: make([]*Split, total)}
	parallel.Do(
		func() { c.mergeConstants(p, s) },
		func() { c.editFrames(p, s, stubs) },
	)
	for id, fate := range s.Fates {
		if fate == Reversed {
			c.reverse(p, resolve.SectionID(id))
		}
	}
	return c
}

func (c *Fragments) reverse(p *resolve.Program, id resolve.SectionID) {
	f, i := p.SectionFile(id)
	cut, word := &Split{Size: f.Object.Section(i).Size, reversed: true}, uint32(p.Arch.Class.Word())
	for in := uint32(0); uint64(in) < cut.Size; in += word {
		cut.Fragments = append(cut.Fragments, Fragment{InputOffset: in, Size: word, Section: id, OutputOffset: uint32(cut.Size) - word - in, Written: true})
	}
	c.bySection[id] = cut
}

// Of gives a section's cut, or nil if it is copied whole.
func (c *Fragments) Of(id resolve.SectionID) *Split { return c.bySection[id] }

// At gives the last piece that starts at or before an input offset.
func (c *Split) At(offset uint64) *Fragment {
	after := sort.Search(len(c.Fragments), func(i int) bool { return uint64(c.Fragments[i].InputOffset) > offset })
	return &c.Fragments[max(after-1, 0)]
}

// Locate tells where an offset of an input section went.
func (c *Fragments) Locate(id resolve.SectionID, offset uint64) (resolve.SectionID, uint64) {
	cut := c.bySection[id]
	if cut == nil || cut.reversed {
		return id, offset
	}
	piece := cut.At(offset)
	if piece.Section == resolve.None {
		return id, uint64(piece.OutputOffset)
	}
	return piece.Section, uint64(piece.OutputOffset) + offset - uint64(piece.InputOffset)
}
