package sections

import (
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
)

// collector carries out --gc-sections: it marks what the roots lead to, following relocations.
type collector struct {
	*Selection
	p      *resolve.Program
	marked []bool
	queue  []inputSection

	dependents        map[resolve.SectionID][]inputSection // kept if the key is, though nothing in it refers to them
	frameReferences   map[resolve.SectionID][]reference    // what a function's entry in .eh_frame refers to
	startStopSections map[string][]inputSection            // the sections that __start_X and __stop_X stand for
}

type inputSection struct {
	file  *resolve.File
	index int
}

type reference struct {
	file   *resolve.File
	symbol uint32
}

func (s *Selection) collectGarbage(p *resolve.Program, log *report.Log) {
	s.Reached = make([]bool, len(p.Globals))
	c := &collector{
		Selection: s, p: p, marked: make([]bool, p.NumSections),
		dependents: map[resolve.SectionID][]inputSection{}, frameReferences: map[resolve.SectionID][]reference{}, startStopSections: map[string][]inputSection{},
	}
	for n, f := range p.Objects {
		c.markRoots(f, s.frames[n])
	}
	for id := range p.Globals {
		sym := &p.Globals[id]
		if sym.Is(resolve.Required|resolve.Exported) || sym.Name == p.Entry || sym.Name == p.Options.Init || sym.Name == p.Options.Fini {
			c.markGlobal(resolve.SymbolID(id))
		}
	}
	for len(c.queue) > 0 {
		next := c.queue[len(c.queue)-1]
		c.queue = c.queue[:len(c.queue)-1]
		c.follow(next)
	}
	for _, f := range p.Objects {
		c.sweep(f, log)
	}
}

// markRoots marks a file's roots and notes the ties that are not relocations.
func (c *collector) markRoots(f *resolve.File, frames []*frameSection) {
	o, grouped := f.Object, groupedSections(f)
	for _, g := range o.Groups {
		for i := range g.Len() {
			id := f.SectionID(g.Member(i))
			c.dependents[id] = append(c.dependents[id], inputSection{f, g.Member((i + 1) % g.Len())})
		}
	}
	for _, section := range frames {
		c.marked[section.id] = true // but its relocations keep nothing alive by themselves
		for _, r := range section.records {
			if r.function != resolve.None {
				for _, reloc := range slices.Concat(r.relocs, section.records[r.cie].relocs) {
					c.frameReferences[r.function] = append(c.frameReferences[r.function], reference{f, reloc.Symbol})
				}
			}
		}
	}
	for i := 1; i < o.NumSections; i++ {
		h, rule := o.Section(i), c.Rules[f.SectionID(i)]
		isList := o.NameHasPrefix(h, ".ctors") || o.NameHasPrefix(h, ".dtors")
		switch {
		case Rules[rule].Keep || isList || h.Flags&elfio.FlagRetain != 0 || h.Type == elf.SHT_NOTE && !grouped[i]:
			c.mark(f, i)
		case h.Flags&elf.SHF_LINK_ORDER != 0 && h.Link != 0 && int(h.Link) < o.NumSections:
			id := f.SectionID(int(h.Link))
			c.dependents[id] = append(c.dependents[id], inputSection{f, i})
		}
		if rule == Orphan && !o.NameHasPrefix(h, ".") {
			c.startStopSections[o.NameOf(h)] = append(c.startStopSections[o.NameOf(h)], inputSection{f, i})
		}
	}
}

func groupedSections(f *resolve.File) []bool {
	grouped := make([]bool, f.Object.NumSections)
	for _, g := range f.Object.Groups {
		for i := range g.Len() {
			grouped[g.Member(i)] = true
		}
	}
	return grouped
}

func (c *collector) mark(f *resolve.File, i int) {
	if id := f.SectionID(i); !c.marked[id] {
		c.marked[id] = true
		c.queue = append(c.queue, inputSection{f, i})
	}
}

func (c *collector) follow(section inputSection) {
	f, id := section.file, section.file.SectionID(section.index)
	for _, companion := range c.dependents[id] {
		c.mark(companion.file, companion.index)
	}
	if !c.Fates[id].Live() || f.Object.Section(section.index).Flags&elf.SHF_ALLOC == 0 {
		return
	}
	relocs := f.Object.Relocs(section.index)
	for i := range relocs.Count {
		c.markReference(reference{f, relocs.At(i).Symbol})
	}
	for _, u := range c.frameReferences[id] {
		c.markReference(u)
	}
}

func (c *collector) markReference(u reference) {
	o, index := u.file.Object, int(u.symbol)
	switch {
	case index >= o.NumSymbols: // reported when relocations are scanned
	case index >= o.FirstGlobal:
		c.markGlobal(u.file.SymbolID(index))
	default:
		if raw := o.Symbol(index); raw.InSection() {
			c.mark(u.file, int(raw.Section))
		}
	}
}

func (c *collector) markGlobal(id resolve.SymbolID) {
	if c.Reached[id] {
		return
	}
	c.Reached[id] = true
	if d := c.p.LinkerSymbol(id); d != nil {
		for _, section := range c.startStopSections[d.Section] {
			c.mark(section.file, section.index)
		}
	} else if f, index := c.p.DefiningFile(id); f != nil && f.Object != nil {
		if raw := f.Object.Symbol(index); raw.InSection() {
			c.mark(f, int(raw.Section))
		}
	}
}

// sweep drops what was not marked. Debug information and the like stay if any of their file does.
func (c *collector) sweep(f *resolve.File, log *report.Log) {
	o, grouped, inUse := f.Object, groupedSections(f), false
	for i := 1; i < o.NumSections; i++ {
		h, id := o.Section(i), f.SectionID(i)
		inUse = inUse || c.marked[id] && c.Fates[id] != EHFrame && h.Flags&elf.SHF_ALLOC != 0 && h.Type != elf.SHT_NOTE
	}
	for i := 1; i < o.NumSections; i++ {
		h, id := o.Section(i), f.SectionID(i)
		describes := h.Flags&elf.SHF_ALLOC == 0 && (!grouped[i] || strings.HasPrefix(o.NameOf(h), ".debug"))
		if c.marked[id] || !c.Fates[id].Live() || describes && inUse {
			continue
		}
		c.Fates[id] = Unused
		if c.p.Options.PrintGarbage && h.Size > 0 {
			log.Add(report.New(diag.Info, "removed-section", "section", o.NameOf(h), "file", f.Name))
		}
	}
}
