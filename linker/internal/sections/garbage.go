package sections

import (
	"debug/elf"
	"slices"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
)

// collector carries out --gc-sections by mark and sweep, over the graph of edges.go.
type collector struct {
	*Selection
	marked   []bool
	worklist []resolve.SectionID
}

func (s *Selection) collectGarbage(p *resolve.Program, log *report.Log) {
	s.edges, s.reached = s.Edges(), make([]bool, len(p.Globals))
	c := &collector{Selection: s, marked: make([]bool, p.NumSections)}
	for _, root := range s.edges.Roots {
		c.follow(Edge{Target: root.Target})
	}
	for len(c.worklist) > 0 {
		f, i := p.SectionFile(c.worklist[len(c.worklist)-1])
		c.worklist = c.worklist[:len(c.worklist)-1]
		s.edges.FromSection(f, i, c.follow)
	}
	for _, f := range p.Objects {
		c.sweep(f, log)
	}
}

// follow marks what an edge leads to.
func (c *collector) follow(edge Edge) {
	if edge.Section != resolve.None {
		c.mark(edge.Section)
		return
	}
	if c.reached[edge.Symbol] {
		return
	}
	c.reached[edge.Symbol] = true
	if d := c.p.LinkerSymbol(edge.Symbol); d != nil {
		c.edges.FromLinkerSymbol(d, c.follow)
	} else if f, index := c.p.DefiningFile(edge.Symbol); f != nil && f.Object != nil {
		if symbol := f.Object.Symbol(index); symbol.InSection() {
			c.mark(f.SectionID(int(symbol.Section)))
		}
	}
}

func (c *collector) mark(id resolve.SectionID) {
	if !c.marked[id] {
		c.marked[id] = true
		c.worklist = append(c.worklist, id)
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
