package sections

import (
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/ehframe"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// collector carries out --gc-sections by mark and sweep. The sections are the nodes of a graph, and
// each relocation is an edge, from the section that it patches to the one that defines its symbol.
type collector struct {
	*Selection
	p        *resolve.Program
	marked   []bool
	worklist []inputSection

	dependents        map[resolve.SectionID][]inputSection // live if the key is, though no relocation says so
	frameReferences   map[resolve.SectionID][]reference    // what the FDE of the key's code refers to
	startStopSections map[string][]inputSection            // the sections that __start_X and __stop_X stand for
}

type inputSection struct {
	file  *resolve.File
	index int
}

// reference is a relocation's symbol, by its index in a file.
type reference struct {
	file   *resolve.File
	symbol uint32
}

func (s *Selection) collectGarbage(p *resolve.Program, log *report.Log) {
	s.reached = make([]bool, len(p.Globals))
	c := &collector{
		Selection: s, p: p, marked: make([]bool, p.NumSections),
		dependents: map[resolve.SectionID][]inputSection{}, frameReferences: map[resolve.SectionID][]reference{}, startStopSections: map[string][]inputSection{},
	}
	for n, f := range p.Objects {
		c.markRoots(f, s.EHFrames[n])
	}
	for id := range p.Globals {
		sym := &p.Globals[id]
		isKept := p.Options.KeepExported && sym.DefinedHere() && !sym.Is(resolve.ForcedLocal) && elf.SymVis(sym.Visibility) != elf.STV_HIDDEN
		if isKept || sym.Is(resolve.Required|resolve.Exported) || sym.Name == p.Entry || sym.Name == p.Options.Init || sym.Name == p.Options.Fini {
			c.markGlobal(resolve.SymbolID(id))
		}
	}
	for len(c.worklist) > 0 {
		next := c.worklist[len(c.worklist)-1]
		c.worklist = c.worklist[:len(c.worklist)-1]
		c.follow(next)
	}
	for _, f := range p.Objects {
		c.sweep(f, log)
	}
}

// markRoots marks the sections of a file that must stay though nothing refers to them. It also notes
// the edges that are not relocations.
func (c *collector) markRoots(f *resolve.File, frames []*ehframe.Section) {
	o, grouped := f.Object, groupedSections(f)
	for _, g := range o.Groups {
		for i := range g.Len() { // each member leads to the next, so a group stays or goes whole
			id := f.SectionID(g.Member(i))
			c.dependents[id] = append(c.dependents[id], inputSection{f, g.Member((i + 1) % g.Len())})
		}
	}
	for _, section := range frames {
		// It is not queued, since every FDE would keep its function alive. Nothing refers to it, so it needs KEEP.
		c.marked[section.ID] = c.Keeps(Candidate{f, ".eh_frame", o.Section(int(section.ID - f.FirstSection)).Flags})
		for _, r := range section.Records {
			if r.Function != resolve.None {
				for _, reloc := range slices.Concat(r.Relocs, section.Records[r.CIE].Relocs) {
					c.frameReferences[r.Function] = append(c.frameReferences[r.Function], reference{f, reloc.Symbol})
				}
			}
		}
	}
	for i := 1; i < o.NumSections; i++ {
		h := o.Section(i)
		isKept := c.Fates[f.SectionID(i)].Live() && c.Keeps(Candidate{f, o.NameOf(h), h.Flags})
		switch {
		case isKept || h.Flags&elfio.FlagRetain != 0 || h.Type == elf.SHT_NOTE && !grouped[i] || c.finalLinkWillKeep(o.NameOf(h)):
			c.mark(f, i)
		case f.Conversion == record.FromBinary: // GNU ld collects only in ELF files
			c.mark(f, i)
		case h.Flags&elf.SHF_LINK_ORDER != 0 && h.Link != 0 && int(h.Link) < o.NumSections:
			id := f.SectionID(int(h.Link))
			c.dependents[id] = append(c.dependents[id], inputSection{f, i})
		}
		if !o.NameHasPrefix(h, ".") {
			c.startStopSections[o.NameOf(h)] = append(c.startStopSections[o.NameOf(h)], inputSection{f, i})
		}
	}
}

// finalLinkWillKeep serves ld -r, whose script keeps nothing. The start-up code uses these sections without naming them.
func (c *collector) finalLinkWillKeep(name string) bool {
	if c.p.Options.Kind != record.Relocatable {
		return false
	}
	kind, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	return slices.Contains([]string{"init", "fini", "preinit_array", "init_array", "fini_array", "ctors", "dtors", "jcr", "eh_frame"}, kind)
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
		c.worklist = append(c.worklist, inputSection{f, i})
	}
}

// follow marks every section that a live one refers to.
func (c *collector) follow(section inputSection) {
	f, id := section.file, section.file.SectionID(section.index)
	for _, dependent := range c.dependents[id] {
		c.mark(dependent.file, dependent.index)
	}
	if !c.Fates[id].Live() || c.Fates[id] == EHFrame || f.Object.Section(section.index).Flags&elf.SHF_ALLOC == 0 {
		return
	}
	relocs := f.Object.Relocs(section.index)
	for i := range relocs.Count {
		c.markReference(reference{f, relocs.At(i).Symbol})
	}
	for _, r := range c.frameReferences[id] {
		c.markReference(r)
	}
}

func (c *collector) markReference(r reference) {
	o, index := r.file.Object, int(r.symbol)
	switch {
	case index >= o.NumSymbols: // package relocs reports the damaged entry
	case index >= o.FirstGlobal:
		c.markGlobal(r.file.SymbolID(index))
	default:
		if symbol := o.Symbol(index); symbol.InSection() {
			c.mark(r.file, int(symbol.Section))
		}
	}
}

func (c *collector) markGlobal(id resolve.SymbolID) {
	if c.reached[id] {
		return
	}
	c.reached[id] = true
	if d := c.p.LinkerSymbol(id); d != nil {
		for _, section := range c.startStopSections[d.Section] {
			c.mark(section.file, section.index)
		}
		for _, read := range d.Reads {
			c.markGlobal(read)
		}
		if d.Replaced != nil && slices.Contains(d.Reads, id) && d.Replaced.Object.Symbol(d.ReplacedIndex).InSection() {
			c.mark(d.Replaced, int(d.Replaced.Object.Symbol(d.ReplacedIndex).Section))
		}
	} else if f, index := c.p.DefiningFile(id); f != nil && f.Object != nil {
		if symbol := f.Object.Symbol(index); symbol.InSection() {
			c.mark(f, int(symbol.Section))
		}
	}
}

// sweep drops what was not marked. A section that is not loaded, such as debug information, stays
// if any loaded section of its file does. For GNU ld that includes an .eh_frame that the script keeps.
func (c *collector) sweep(f *resolve.File, log *report.Log) {
	o, grouped, inUse := f.Object, groupedSections(f), false
	for i := 1; i < o.NumSections; i++ {
		h, id := o.Section(i), f.SectionID(i)
		inUse = inUse || c.marked[id] && h.Flags&elf.SHF_ALLOC != 0 && h.Type != elf.SHT_NOTE
	}
	for i := 1; i < o.NumSections; i++ {
		h, id := o.Section(i), f.SectionID(i)
		describes := h.Flags&elf.SHF_ALLOC == 0 && (!grouped[i] && !o.HasRelocs(i) || IsDebug(o.NameOf(h)))
		if c.marked[id] || !c.Fates[id].Live() || describes && inUse {
			continue
		}
		c.Fates[id] = Unused
		if c.p.Options.PrintGarbage && h.Size > 0 {
			log.Add(report.New(diag.Info, "removed-section", "section", o.NameOf(h), "file", f.Name))
		}
	}
}

// IsReached tells whether live code refers to a global symbol. Without --gc-sections, all code is live.
func (s *Selection) IsReached(id resolve.SymbolID) bool { return s.reached == nil || s.reached[id] }

// IsLiveCommon tells whether a COMMON gets space. --gc-sections keeps or drops a file's COMMONs
// together, as if they were one section.
func (s *Selection) IsLiveCommon(p *resolve.Program, id resolve.SymbolID) bool {
	owner := p.Files[p.Globals[id].File]
	block := Candidate{owner, "COMMON", elf.SHF_ALLOC | elf.SHF_WRITE}
	if pattern := s.Match(block); s.Discards(pattern) {
		return false
	}
	return s.IsReached(id) || s.Keeps(block) || slices.ContainsFunc(owner.Globals, func(other resolve.SymbolID) bool {
		sym := &p.Globals[other]
		return sym.State == resolve.Common && sym.File == owner.ID && s.reached[other]
	})
}
