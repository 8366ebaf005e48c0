package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// regionOverflow says what fills a region.
func (q *inquiry) regionOverflow() {
	if q.Script == nil {
		return
	}
	index := slices.IndexFunc(q.Script.Regions, func(r record.Region) bool { return r.Name == q.d.Facts["region"] })
	if index < 0 {
		return
	}
	region := q.Script.Regions[index]
	q.Blame(q.d, region.Span)
	var held []*record.Statement
	var inputs []record.SectionID
	var copies, orphans []string
	var total uint64
	for _, s := range q.Statements(record.OpenSection) {
		p := s.Placing
		if p.Discards || p.Output == record.None || !p.Allocated || p.Size == 0 || p.Region != index && p.LoadRegion != index {
			continue
		}
		held, inputs, total = append(held, s), append(inputs, q.Outputs[p.Output].Sections...), total+p.Size
		if p.Region != index {
			copies = append(copies, s.Name)
		}
		if p.Orphan {
			orphans = append(orphans, s.Name)
		}
	}
	if held == nil {
		return
	}
	slices.SortStableFunc(held, func(a, b *record.Statement) int { return cmp.Compare(b.Placing.Size, a.Placing.Size) })
	var sizes []string
	for _, s := range held {
		sizes = append(sizes, fmt.Sprintf("%s %d", s.Name, s.Placing.Size))
	}
	q.note("region-holds", "region", region.Name, "length", region.Length, "used", region.Used, "sections", report.Some(sizes))
	q.noteLargest(inputs)
	if copies != nil {
		q.note("region-holds-copies", "sections", report.Some(copies), "region", region.Name)
	}
	if orphans != nil {
		q.note("region-holds-orphans", "sections", report.Some(orphans))
	}
	excess := region.Used - min(region.Used, region.Length)
	if gaps := region.Used - min(region.Used, total); gaps >= excess && gaps > 0 {
		q.note("region-holds-gaps", "size", gaps)
	}
	for _, s := range q.Statements(record.MoveCounter) {
		if p := q.Statement(s.Open).Placing; s.Open == record.None || p.Region != index && p.LoadRegion != index {
			continue
		} else if q.IsAddressForOffset(s) {
			q.plain.notes = append(q.plain.notes, q.AddressForOffset(s))
			return
		} else if skipped := s.After - s.Before; skipped >= max(excess, region.Used/8) {
			q.note("region-holds-reserve", "line", q.Line(s.Span), "statement", q.Quote(s.Span), "size", skipped)
			break
		}
	}
	q.note("region-cure")
}

func (q *inquiry) noteLargest(inputs []record.SectionID) {
	if list := q.Largest(inputs); list != "" {
		q.note("largest-inputs", "sections", list)
	}
}

// opening finds the statement that opens the output section of a name, or None.
func (q *inquiry) opening(name string) record.StatementID {
	if id := q.StatementAt(q.d, record.OpenSection); id != record.None && q.Statement(id).Name == name {
		return id
	}
	for id, s := range q.Statements(record.OpenSection) {
		if s.Name == name {
			return id
		}
	}
	return record.None
}

// declaredRegions lists the names that MEMORY gives.
func (a *advisor) declaredRegions() (names []string) {
	for i := 0; a.Script != nil && i < len(a.Script.Regions); i++ {
		if r := a.Script.Regions[i]; r.Source != record.None {
			names = append(names, r.Name)
		}
	}
	return names
}

// noRegion explains a section that goes in none of the regions.
func (q *inquiry) noRegion() {
	name, regions := q.d.Facts["section"], q.declaredRegions()
	switch open := q.Statement(q.opening(name)); {
	case regions == nil:
	case open.Placing.Orphan:
		q.note("orphan-has-no-line", "section", name, "name", report.InScript(name))
	case q.IsWritten(open.Span):
		q.note("name-a-region", "section", name, "regions", report.Some(regions))
	default:
		q.note("regions-without-sections").sharing("no SECTIONS")
	}
}

// outsideRegion explains a section that has both an address and a region.
func (q *inquiry) outsideRegion() {
	open := q.Statement(q.opening(q.d.Facts["section"]))
	if open.Kind == "" {
		return
	}
	for _, r := range q.Script.Regions {
		if p := open.Placing; r.Name != q.d.Facts["region"] {
			continue
		} else if p.Address-r.Origin < r.Length {
			q.note("section-outgrows-region", "section", open.Name, "address", report.Hex(p.Address), "size", p.Size, "excess", p.Address-r.Origin+p.Size-r.Length)
			if p.Output != record.None {
				q.noteLargest(q.Outputs[p.Output].Sections)
			}
		} else {
			q.note("address-against-region", "section", open.Name, "address", report.Hex(p.Address), "region", r.Name)
		}
	}
}

// undeclaredRegion looks for the region that was meant.
func (q *inquiry) undeclaredRegion() {
	typed, regions := q.d.Facts["region"], q.declaredRegions()
	if cut := strings.IndexAny(typed, ",:="); cut > 0 && slices.Contains(regions, typed[:cut]) {
		q.prove(inTheLink, "region-name-runs-on", "region", typed[:cut], "sign", typed[cut:cut+1])
		return
	}
	if regions == nil {
		q.note("no-regions")
		return
	}
	q.note("regions-are", "regions", report.Some(regions))
	q.guessSpelling(typed, regions)
}

// guessSpelling offers the first of some names of a script that is nearly the one typed.
func (q *inquiry) guessSpelling(typed string, names []string) {
	for _, name := range names {
		if slipBetween(typed, name) != noSlip || "."+typed == name {
			q.guess(likely, "perhaps-script-name", "name", name)
			return
		}
	}
}
