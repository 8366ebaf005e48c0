package layout

import (
	"cmp"
	"math"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// A small machine has ROM at some addresses and RAM at others, and MEMORY names them:
//
//	MEMORY { rom (rx) : ORIGIN = 0, LENGTH = 64K    ram (rw) : ORIGIN = 0x20000, LENGTH = 8K }
//	SECTIONS { .text : { *(.text) } >rom    .data : { *(.data) } >ram AT>rom }
//
// Each region has a counter of its own. Variables must be in RAM, but RAM is empty when the power comes on,
// so .data has two addresses. Its address (the VMA) is in RAM, and every reference uses that. Its load
// address (the LMA) is in ROM, and only says where its first values are stored. Nothing copies them from
// one to the other but the program's own start-up code.

// Region is a range of addresses that sections are put in one after another.
type Region struct {
	Name           string
	Declaration    *script.Region // nil if MEMORY does not have it
	Origin, Length uint64
	Next           uint64 // its next free address

	index    int            // in Layout.Regions, or None
	last     *OutputSection // the latest section whose load address later ones keep step with
	overflow *OutputSection // the first section that did not fit
}

// Used gives how many bytes of the region are taken.
func (r *Region) Used() uint64 { return r.Next - r.Origin }

func (b *builder) createRegions() {
	b.defaultRegion, b.regionsByName = &Region{Name: "*default*", Length: math.MaxUint64, index: record.None}, map[string]*Region{}
	for _, declared := range b.p.Script.Regions {
		if b.regionsByName[declared.Name] != nil {
			b.log.Add(declared.Blame(report.Warning("region-redeclared", "region", declared.Name)))
		} else {
			b.addRegion(declared.Name)
		}
		b.regionsByName[declared.Name].Declaration = declared
	}
	for _, alias := range b.p.Script.Aliases {
		if b.regionsByName[alias.Name] != nil || b.regionsByName[alias.Region] == nil {
			b.log.Add(alias.Blame(report.Error("bad-region-alias", "alias", alias.Name, "region", alias.Region)))
		} else {
			b.regionsByName[alias.Name] = b.regionsByName[alias.Region]
		}
	}
}

func (b *builder) addRegion(name string) {
	r := &Region{Name: name, Length: math.MaxUint64, index: len(b.Regions)}
	b.Regions, b.regionsByName[name] = append(b.Regions, r), r
}

// regionNamed finds a region. Like GNU ld, it takes an unknown name for a new region that covers all of memory.
func (b *builder) regionNamed(name string, where script.Span) *Region {
	if b.regionsByName[name] == nil {
		b.log.Add(where.Blame(report.Warning("region-not-declared", "region", name)))
		b.addRegion(name)
	}
	return b.regionsByName[name]
}

// chooseRegions reads > and AT>. A section with only the second runs where it is loaded.
func (b *builder) chooseRegions(o *OutputSection) {
	s := o.statement
	o.region = b.defaultRegion
	if s.LoadRegion != "" {
		o.loadRegion = b.regionNamed(s.LoadRegion, s.Tail)
	}
	if s.Region != "" {
		o.region = b.regionNamed(s.Region, s.Tail)
	} else if o.loadRegion != nil && s.Address == nil {
		o.region = o.loadRegion
	}
}

// inheritLoadRegion lets AT> carry on to the next section of the same region.
func (o *OutputSection) inheritLoadRegion(previous *OutputSection) {
	if previous != nil && o.loadRegion == nil && o.statement.LoadAddress == nil && !o.hasAddress() && o.region == previous.region {
		o.loadRegion = previous.loadRegion
	}
}

// hasAddress tells whether the section's address is given, and is not just the next free one. An orphan
// that is not loaded has the address 0.
func (o *OutputSection) hasAddress() bool {
	return o.statement.Address != nil || o.Fixed || o.isOrphan && !o.has(allocated)
}

// startRegions empties every region, for a new run of the script.
func (c *counter) startRegions() {
	c.defaultRegion.Next, c.defaultRegion.last = 0, nil
	for _, r := range c.Regions {
		if d := r.Declaration; d != nil {
			r.Origin, r.Length = c.evaluate(d.Origin).address(), c.evaluate(d.Length).address()
		}
		r.Next, r.last, r.overflow = r.Origin, nil, nil
	}
}

// regionFor gives the region that a section goes in. If the script names none, that is the first whose attributes suit it.
func (c *counter) regionFor(o *OutputSection) (*Region, record.Choice) {
	if o.region != c.defaultRegion {
		return o.region, record.ByRegion
	}
	if o.hasAddress() || !o.has(allocated|loaded) {
		return o.region, record.ByCounter
	}
	for _, r := range c.Regions {
		if r.Declaration != nil && suits(r.Declaration.Attributes, o.nature) {
			return r, record.ByAttributes
		}
	}
	if len(c.Regions) > 0 && o.has(allocated) && !o.isIgnored(c.p) && !o.isThreadZeros() {
		problem := o.blame(report.Error("no-region", "section", o.Name))
		if c.p.Options.MayOverlap {
			problem.Severity = diag.Warning
		}
		c.complain(problem)
	}
	return o.region, record.ByCounter
}

// suits tells whether a section has any of the attributes, and none of those after a !. To GNU ld,
// w means data of any kind, even constants.
func suits(attributes string, n nature) bool {
	if n&(readOnly|code) == 0 {
		n |= data
	}
	var sides [2]nature
	for i, letters := range strings.Split(attributes, "!") {
		for _, letter := range letters {
			sides[i%2] |= map[rune]nature{'r': readOnly, 'w': data, 'x': code, 'a': allocated, 'i': loaded, 'l': loaded}[letter]
		}
	}
	return n&sides[0] != 0 && n&sides[1] == 0
}

// chooseLoadAddress gives a section its load address, once it has its address and size.
func (c *counter) chooseLoadAddress(o *OutputSection, r *Region, story *record.Placing) {
	s, last, align := o.statement, r.last, story.Align
	o.LoadAddress, story.LoadBy = o.Address, record.AsAddress
	switch {
	case s.LoadAddress != nil:
		o.LoadAddress = c.evaluateNow(s.LoadAddress, "AT").address()
		story.LoadBy, story.LoadWorking = record.ByExpression, c.working
	case o.loadRegion != nil && s.AlignWithInput:
		o.LoadAddress, story.LoadBy = o.loadRegion.Next+o.Address-story.Unaligned, record.ByRegion
	case o.loadRegion != nil:
		if o.loadRegion != r { // the copy need not be aligned as the original must
			align = o.scriptAlign
		}
		o.LoadAddress, story.LoadBy = elfio.AlignUp(o.loadRegion.Next, align), record.ByRegion
	case last == nil || !o.has(allocated):
	case o.Size != 0 && o.Address < last.Address && o.End() <= last.Address:
		if last.Address != last.LoadAddress {
			c.complain(o.blame(report.Warning("counter-went-back", "section", o.Name)))
		}
	case s.Overlay != nil && s != s.Overlay.Sections[0]:
		o.LoadAddress, story.LoadBy = elfio.AlignUp(last.LoadAddress+last.Size, align), record.AfterOverlay
	case last.Address != last.LoadAddress:
		o.LoadAddress, story.LoadBy = elfio.AlignUp(o.Address+last.LoadAddress-last.Address, align), record.AsPrevious
	}
	setsPace := o.Size != 0 || last == nil && o.Address != o.LoadAddress || last != nil && c.dot >= last.Address
	if o.loadRegion == nil && (o.has(allocated) && !o.isThreadZeros() && setsPace || s.Overlay != nil && s == s.Overlay.Sections[0]) {
		r.last = o
	}
}

// fillRegions moves the counters of a section's regions past it.
func (c *counter) fillRegions(o *OutputSection, r *Region, story *record.Placing) {
	if !o.has(allocated|loaded) || o.isOnlyInFlag {
		return
	}
	r.Next = c.dot
	c.checkFits(o, r, o.Address)
	story.Region, story.RegionUsed = r.index, r.Used()
	if load := cmp.Or(o.loadRegion, r); load != r && (o.has(loaded) || o.statement.AlignWithInput) {
		load.Next = o.LoadAddress + o.memorySize()
		c.checkFits(o, load, o.LoadAddress)
		story.LoadRegion, story.LoadRegionUsed = load.index, load.Used()
	}
}

func (c *counter) checkFits(o *OutputSection, r *Region, start uint64) {
	switch endsAtTop := r.Next == r.Origin+r.Length && start != 0; {
	case r.Next >= r.Origin && r.Used() <= r.Length, endsAtTop:
	case o.hasAddress() && start == o.Address:
		c.complain(o.blame(report.Error("outside-region", "section", o.Name, "region", r.Name, "address", report.Hex(r.Next),
			"origin", report.Hex(r.Origin), "end", report.Hex(r.Origin+r.Length))))
	case r.overflow == nil:
		r.overflow = o
	}
}

// checkRegions reports each region that is too small. It waits for the end, to say by how much.
func (b *builder) checkRegions() {
	for _, r := range b.Regions {
		if o := r.overflow; o != nil {
			b.log.Add(o.blame(report.Error("region-overflow", "section", o.Name, "region", r.Name, "excess", max(r.Used(), r.Length)-r.Length, "length", r.Length)))
		}
	}
}
