package layout

import (
	"slices"

	"glasslink/linker/diag"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/synthetic"

	"glasslink/linker/record"
)

// A script may use a value before it is settled: the size of a later section, or a later symbol. Even
// the default script does, since it starts with SIZEOF_HEADERS, and the number of program headers depends on
// where the sections end up. So the script is run in rounds. Each uses the last one's values for what
// lies ahead, until a round changes nothing.

const (
	maxRounds = 24
	// After these, room for the headers and for .relr.dyn is only added, so that their sizes cannot swing for ever.
	roundsToShrink = 4
)

// assignAddresses settles addresses and segments together.
func (b *builder) assignAddresses() *counter {
	c := &counter{builder: b}
	c.values = make([]assigned, len(b.p.LinkerSymbols))
	b.hasRelro = b.findRelro()
	var before []uint64
	for round, count := 1, b.expectedSegments(); ; round++ {
		b.headersSize = b.sizeOfHeaders(count)
		c.runWithDataSegment() // datastart.go
		for _, o := range b.Outputs {
			b.completeHeader(o)
		}
		b.findThreadLocal()
		isResized := b.resizePackedRelocs(round)
		c.makeSegments()
		if len(b.Segments) > count || round <= roundsToShrink {
			count = len(b.Segments)
		}
		after := c.results()
		if slices.Equal(before, after) && !isResized && b.headersSize == b.sizeOfHeaders(count) {
			break
		} else if round == maxRounds {
			b.problems = slices.DeleteFunc(b.problems, func(d *diag.Diagnostic) bool { return d.Code != "forward-address" })
			if len(b.problems) == 0 {
				b.problems = append(b.problems, c.unsettled(before, after))
			}
			break
		}
		before = after
	}
	b.log.Add(b.problems...)
	return c
}

// resizePackedRelocs gives .relr.dyn the size that this round's addresses call for.
func (b *builder) resizePackedRelocs(round int) (isResized bool) {
	o := b.outputOfKind(synthetic.PackedRelocs)
	if o == nil {
		return false
	}
	place, size := &b.Placements[b.synthetic.ID(synthetic.PackedRelocs)], b.synthetic.PackedSize(b.Address)
	if size == place.Size || size < place.Size && round > roundsToShrink {
		return false
	}
	place.Size = size
	for _, r := range o.runs {
		r.lastStart = runStart{}
	}
	return true
}

func (b *builder) sizeOfHeaders(segments int) uint64 {
	if b.p.Options.Flat {
		return 0
	}
	return b.p.Arch.Class.HeaderSize() + uint64(segments)*b.p.Arch.Class.ProgramHeaderSize()
}

// expectedSegments is the first round's guess: two to load, and those that particular sections call for.
func (b *builder) expectedSegments() int {
	if b.p.Options.Kind == record.Relocatable {
		return 0
	} else if len(b.p.Script.Headers) > 0 {
		return len(b.p.Script.Headers)
	}
	count := 2 + script.Truth(b.hasRelro) + script.Truth(b.selection.Notes.Stack != 0)
	for _, name := range []string{".interp", ".interp", ".dynamic", ".eh_frame_hdr", ".note.gnu.property"} {
		count += script.Truth(b.present(name) != nil)
	}
	count += script.Truth(slices.ContainsFunc(b.Outputs, (*OutputSection).isNote))
	return int(count)
}

// results lists all that a round has worked out: each symbol's value, and then a few numbers for each section and region.
func (c *counter) results() (list []uint64) {
	for _, v := range c.values {
		list = append(list, v.address())
	}
	for _, o := range c.Outputs {
		list = append(list, o.Address, o.Size, o.LoadAddress, uint64(o.nature))
	}
	for _, r := range c.Regions {
		list = append(list, r.Origin, r.Length)
	}
	return list
}

// unsettled blames the first thing that changed in the last round.
func (c *counter) unsettled(before, after []uint64) *diag.Diagnostic {
	const numbersPerSection = 4
	name, where, at := "SIZEOF_HEADERS", script.Span{}, 0
	for at < min(len(before), len(after))-1 && before[at] == after[at] {
		at++
	}
	if section := (at - len(c.values)) / numbersPerSection; at < len(c.values) {
		d := c.p.LinkerSymbols[at]
		name, where = c.p.Name(d.Symbol), d.Assignment.Span
	} else if section < len(c.Outputs) {
		name, where = c.Outputs[section].Name, c.Outputs[section].Where()
	} else if len(c.Regions) > 0 {
		name = c.Regions[min((at-len(c.values)-numbersPerSection*len(c.Outputs))/2, len(c.Regions)-1)].Name
	}
	return where.Blame(report.Error("script-unsettled", "name", name, "rounds", maxRounds, "from", report.Hex(before[at]), "to", report.Hex(after[at])))
}
