package layout

import (
	"cmp"
	"debug/elf"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/synthetic"
)

// locationCounter goes up through the address space, and gives each output section the next free address.
type locationCounter struct {
	*builder
	byPosition map[string][]*OutputSection
	dot        uint64         // the next free address, which a linker script calls "."
	last       *OutputSection // the last section placed
}

// placeAll is the program's memory map, from the lowest address up.
func (c *locationCounter) placeAll() {
	c.Outputs, c.last, c.relroStart, c.relroEnd = c.Outputs[:0], nil, 0, 0
	c.dot = c.imageBase()
	c.mark(resolve.MarkImage)
	c.dot += c.headersSize
	c.place(forLoader...)
	c.separateCode()
	c.place(code...)
	c.mark(resolve.MarkTextEnd)
	c.separateCode()
	c.place(constants...)
	c.placeWritable() // datastart.go chooses a start, and calls placeData
}

// placeData is the rest of the map: everything that is writable.
func (c *locationCounter) placeData(start uint64) {
	word := c.p.Arch.Class.Word()
	c.dot, c.last = start, c.firstWritable()
	c.place(relro...)
	if c.p.Options.Relro {
		c.endRelro(start)
	}
	c.place(data...)
	c.mark(resolve.MarkDataEnd)
	c.marks[resolve.MarkBSS] = Location{c.dot, cmp.Or(c.named(".bss"), c.last)}
	c.place(bss...)
	c.dot = elfio.AlignUp(c.dot, word)
	c.mark(resolve.MarkEnd)
	for _, position := range large {
		c.dot = c.sameOffsetOnNextPage()
		c.place(position)
		if len(c.byPosition[position]) > 0 {
			c.marks[resolve.MarkEnd] = Location{elfio.AlignUp(c.dot, word), c.last}
		}
	}
}

func (c *locationCounter) imageBase() uint64 {
	switch o := c.p.Options; {
	case o.HasImageBase:
		return o.ImageBase
	case o.PIC():
		return 0 // the loader chooses an address, and adds it to all of these
	}
	return c.p.Arch.ImageBase
}

// separateCode starts a new page before the code and after it, so that nothing else is executable.
func (c *locationCounter) separateCode() {
	if c.p.Options.SeparateCode {
		c.dot = elfio.AlignUp(c.dot, c.p.Options.MaxPageSize)
	}
}

// mark remembers the current address, for a symbol such as etext.
func (c *locationCounter) mark(name string) { c.marks[name] = Location{c.dot, c.last} }

func (c *locationCounter) place(positions ...string) {
	for _, position := range positions {
		c.mark(position) // symbols such as __init_array_start need an address even if their section is absent
		for _, o := range c.byPosition[position] {
			dot, last := c.dot, c.last
			c.placeOutput(o)
			if o.Fixed && o.Name != position {
				c.dot, c.last = dot, last // later sections do not follow an unlisted one that --section-start has moved
			}
		}
	}
}

// placeOutput gives a section the next address that suits its alignment, and moves past it.
func (c *locationCounter) placeOutput(o *OutputSection) {
	// Ordinarily the address is dot rounded up, and dot then moves past the section. The exception is
	// .tbss, which takes no addresses, so dot stays at its start. Another section like it must still follow it.
	followsTBSS := c.last != nil && c.last.memorySize() == 0 && o.memorySize() == 0
	switch {
	case o.Fixed:
	case followsTBSS && o.Is(elf.SHF_TLS):
		o.Address = elfio.AlignUp(c.last.End(), o.Align)
	default:
		o.Address = elfio.AlignUp(c.dot, o.Align)
	}
	c.Outputs = append(c.Outputs, o)
	if o.Empty {
		return
	}
	if o.Name == ".bss" || o.Name == ".ldata" { // GNU ld's script pads these two to a whole word
		last := c.Placements[o.Sections[len(o.Sections)-1]]
		o.Size = elfio.AlignUp(o.Address+last.Offset+last.Size, c.p.Arch.Class.Word()) - o.Address
	}
	if !followsTBSS {
		c.dot = o.Address + o.memorySize()
	}
	c.last = o
}

// assignAddresses settles addresses and segments together. The program headers come first in memory,
// so their number moves every section, and that may in turn change the number of segments.
func (b *builder) assignAddresses() {
	c := &locationCounter{builder: b, byPosition: b.groupByPosition()}
	class := b.p.Arch.Class
	for count, tries := 0, 0; ; tries++ {
		b.headersSize = class.HeaderSize() + uint64(count)*class.ProgramHeaderSize()
		c.placeAll()
		b.makeSegments()
		const triesToShrink = 4 // after these, room for headers is only added, so that the loop ends
		if len(b.Segments) == count || len(b.Segments) < count && tries > triesToShrink {
			break
		}
		count = len(b.Segments)
	}
	for _, position := range unloaded {
		b.Outputs = append(b.Outputs, c.byPosition[position]...)
	}
	b.marks[resolve.MarkGOT] = Location{b.Address(b.synthetic.ID(synthetic.GOTPLT)), b.outputOfKind(synthetic.GOTPLT)}
	b.marks[resolve.MarkTLS] = Location{b.tls, b.firstThreadLocal()}
}
