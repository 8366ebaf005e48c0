package sections

import (
	"sort"

	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
)

// Cut describes a section that is not copied as it stands.
type Cut struct {
	Pieces []Piece // in the order of the input
	Size   uint64  // of what is left

	reversed bool // its contents move, but its symbols stay
}

// Piece is a run of a cut section's bytes.
type Piece struct {
	In, Size uint32
	// The same bytes are at the offset Out of the section Home, which is None if they are gone.
	Home resolve.SectionID
	Out  uint32
	Kept bool // this is the copy that is written
}

// Cuts holds every cut of a link.
type Cuts struct {
	Frames []Frame // the records that make up the output's .eh_frame, in order

	bySection []*Cut
}

// MakeCuts merges equal strings and constants, and edits .eh_frame. total is the number of
// SectionIDs, those that the linker makes included.
func (s *Selection) MakeCuts(p *resolve.Program, total int, stubs StubFrames) *Cuts {
	c := &Cuts{bySection: make([]*Cut, total)}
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

func (c *Cuts) reverse(p *resolve.Program, id resolve.SectionID) {
	f, i := p.Owner(id)
	cut, word := &Cut{Size: f.Object.Section(i).Size, reversed: true}, uint32(p.Arch.Class.Word())
	for in := uint32(0); uint64(in) < cut.Size; in += word {
		cut.Pieces = append(cut.Pieces, Piece{In: in, Size: word, Home: id, Out: uint32(cut.Size) - word - in, Kept: true})
	}
	c.bySection[id] = cut
}

// Of gives a section's cut, or nil if it is copied whole.
func (c *Cuts) Of(id resolve.SectionID) *Cut { return c.bySection[id] }

// PieceAt gives the last piece that starts at or before an input offset.
func (c *Cut) PieceAt(offset uint64) *Piece {
	after := sort.Search(len(c.Pieces), func(i int) bool { return uint64(c.Pieces[i].In) > offset })
	return &c.Pieces[max(after-1, 0)]
}

// Locate tells where an offset of an input section went.
func (c *Cuts) Locate(id resolve.SectionID, offset uint64) (resolve.SectionID, uint64) {
	cut := c.bySection[id]
	if cut == nil || cut.reversed {
		return id, offset
	}
	piece := cut.PieceAt(offset)
	if piece.Home == resolve.None {
		return id, uint64(piece.Out)
	}
	return piece.Home, uint64(piece.Out) + offset - uint64(piece.In)
}
