package ask

import (
	"cmp"
	"slices"

	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// A Handover is a name that both links use, and that another file now defines.
type Handover struct {
	Old, New     graph.SymbolID
	How          How
	InOneLibrary bool // it went from one member to another
}

// How is the way in which a definition changed hands.
type How string

const (
	Overridden  How = "overridden"  // the old one was weak or a COMMON, and the new one is strong
	Uncovered   How = "uncovered"   // the old one was strong, and the new one is weak or a COMMON
	FoundFirst  How = "found-first" // the old file still has a definition, but the scan met the new one first
	ToShared    How = "to-shared"   // it was in the output, and is now imported
	FromShared  How = "from-shared" // the reverse
	Transferred How = "transferred" // the old file is no input now, or no longer defines it
)

var hows = []How{Overridden, Uncovered, FoundFirst, ToShared, FromShared, Transferred}

func (c *Comparison) findHandovers() {
	before, after := c.before, c.after
	for id := range graph.SymbolID(len(after.Symbols)) {
		old := graph.SymbolID(after.symbols[id])
		if old == none {
			continue
		}
		x, y := &before.Symbols[old], &after.Symbols[id]
		if x.Local || y.Local || x.File == none || y.File == none || before.isSameFile(x.File, y.File) ||
			!before.verdictOnSymbol(old).IsPresent() || !after.verdictOnSymbol(id).IsPresent() {
			continue
		}
		// A section has a partner in another file only if it is a COMDAT group, or if rustc moved it.
		if x.Section != none && y.Section != none && before.sections[x.Section] == int32(y.Section) && x.State != record.Shared && y.State != record.Shared {
			if after.Sections[y.Section].Group != none {
				c.Copies++
			}
			continue
		}
		c.Handovers = append(c.Handovers, Handover{old, id, c.how(x, y, id), before.isSameLibrary(x.File, y.File)})
	}
	slices.SortStableFunc(c.Handovers, func(a, b Handover) int {
		x, y := &after.Symbols[a.New], &after.Symbols[b.New]
		return cmp.Or(cmp.Compare(slices.Index(hows, a.How), slices.Index(hows, b.How)), falseFirst(!after.IsOwn(x.File), !after.IsOwn(y.File)), cmp.Compare(y.Size, x.Size))
	})
}

func (c *Comparison) how(x, y *graph.Symbol, id graph.SymbolID) How {
	isOldFile := func(m Mention) bool { return c.before.isSameFile(x.File, m.File) }
	rivals := c.after.Mentions(id, graph.Defines, graph.DefinesWeakly, graph.DefinesCommon, graph.Offers)
	rival := slices.IndexFunc(rivals, isOldFile)
	switch {
	case x.State != record.Shared && y.State == record.Shared:
		return ToShared
	case x.State == record.Shared && y.State != record.Shared:
		return FromShared
	case rival >= 0 && rivals[rival].Role == graph.Offers:
		return FoundFirst
	case rival >= 0 && rivals[rival].Role != graph.Defines && y.State == record.Strong:
		return Overridden
	case rival >= 0 && x.State == y.State && y.State != record.Common: // of COMMONs, the largest wins
		return FoundFirst
	case x.State == record.Strong && y.State != record.Strong:
		return Uncovered
	}
	return Transferred
}
