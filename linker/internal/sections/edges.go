package sections

import (
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/graph"
	"glasslink/linker/internal/ehframe"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// Edges says what keeps what alive. The sections are the nodes of a graph, and each relocation is an edge, from
// the section that it patches to the one that defines its symbol. A few edges are not relocations.
// The garbage collector follows these edges, and "glasslink why" shows the same ones.
type Edges struct {
	Roots []Root

	s        *Selection
	ties     [][]tie                        // by FileID
	firstTie []int32                        // by SectionID, an index in its file's ties, plus one
	isFrames []bool                         // by SectionID: it is an .eh_frame that was divided into its records
	bounded  map[string][]resolve.SectionID // the sections that __start_X and __stop_X stand for
}

// Target is where an edge leads: to a global symbol, or else to a section, perhaps through a local symbol.
type Target struct {
	Symbol  resolve.SymbolID
	Section resolve.SectionID // None for a global symbol
}

// Edge leads from a section, or from a symbol that the linker defines.
type Edge struct {
	Target
	Offset uint32 // of a relocation
	Kind   graph.Kind
}

// Root is something that must stay though nothing refers to it.
type Root struct {
	Target
	Reason graph.Reason
}

// tie is an edge that is not a relocation. Those from one section form a linked list.
type tie struct {
	Edge
	next int32
}

func toSection(id resolve.SectionID) Target { return Target{resolve.None, id} }

func toGlobal(id resolve.SymbolID) Target { return Target{id, resolve.None} }

// Edges gives those that --gc-sections followed or, without that flag, those that it would follow.
func (s *Selection) Edges() *Edges {
	if s.edges != nil {
		return s.edges
	}
	p := s.p
	e := &Edges{
		s: s, ties: make([][]tie, len(p.Files)), firstTie: make([]int32, p.NumSections), isFrames: make([]bool, p.NumSections),
		bounded: map[string][]resolve.SectionID{},
	}
	roots, undotted := make([][]Root, len(p.Objects)), make([][]int, len(p.Objects))
	parallel.For(len(p.Objects), func(n int) {
		e.tieGroupsAndFrames(p.Objects[n], s.EHFrames[n])
		roots[n], undotted[n] = e.examineSections(p.Objects[n])
	})
	e.Roots = append(e.symbolRoots(), slices.Concat(roots...)...)
	for n, f := range p.Objects {
		for _, i := range undotted[n] {
			name := f.Object.SectionName(i)
			e.bounded[name] = append(e.bounded[name], f.SectionID(i))
		}
	}
	return e
}

// symbolRoots lists the names that something outside the program may use.
func (e *Edges) symbolRoots() (roots []Root) {
	p, o := e.s.p, e.s.p.Options
	for i := range p.Globals {
		sym := &p.Globals[i]
		add := func(reason graph.Reason) { roots = append(roots, Root{toGlobal(resolve.SymbolID(i)), reason}) }
		switch {
		case sym.Name == p.Entry:
			add(graph.Entry)
		case sym.Is(resolve.Required):
			add(graph.Asked)
		case sym.Name == o.Init || sym.Name == o.Fini:
			add(graph.InitOrFini)
		}
		isKept := o.KeepExported && sym.DefinedHere() && !sym.Is(resolve.ForcedLocal) && elf.SymVis(sym.Visibility) != elf.STV_HIDDEN
		if isKept || sym.Is(resolve.Exported) { // even if it is a root already, so that the graph has every export
			add(graph.Exported)
		}
	}
	return roots
}

// examineSections finds the roots of a file, and the sections whose names have no leading dot.
func (e *Edges) examineSections(f *resolve.File) (roots []Root, undotted []int) {
	o, grouped := f.Object, groupedSections(f)
	for i, fate := range e.s.FatesOf(f) {
		if i == 0 {
			continue
		}
		h := o.Section(i)
		name := o.NameOf(h)
		add := func(reason graph.Reason) { roots = append(roots, Root{toSection(f.SectionID(i)), reason}) }
		switch {
		case fate.Live() && e.s.Keeps(Candidate{f, name, h.Flags}):
			add(graph.Kept)
		case h.Flags&elfio.FlagRetain != 0:
			add(graph.Retained)
		case h.Type == elf.SHT_NOTE && !grouped[i]:
			add(graph.Note)
		case e.s.p.Options.Kind == record.Relocatable && isForStartUp(name): // the script of ld -r keeps nothing
			add(graph.StartUp)
		case f.Conversion == record.FromBinary: // GNU ld collects only in ELF files
			add(graph.Binary)
		case h.Flags&elf.SHF_LINK_ORDER != 0 && h.Link != 0 && int(h.Link) < o.NumSections:
			e.tie(f, f.SectionID(int(h.Link)), toSection(f.SectionID(i)), graph.LinkOrder)
		}
		if !strings.HasPrefix(name, ".") {
			undotted = append(undotted, i)
		}
	}
	return roots, undotted
}

// isForStartUp is true of the sections that the start-up code uses without naming them.
func isForStartUp(name string) bool {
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

func (e *Edges) tieGroupsAndFrames(f *resolve.File, frames []*ehframe.Section) {
	for _, g := range f.Object.Groups {
		if g.Len() < 2 || f.IsDuplicate(g.Section) {
			continue
		}
		for i := range g.Len() { // each member leads to the next, so a group stays or goes whole
			e.tie(f, f.SectionID(g.Member(i)), toSection(f.SectionID(g.Member((i+1)%g.Len()))), graph.Grouped)
		}
	}
	// An FDE must not keep its function alive. It is the function that keeps what its FDE refers to.
	for _, section := range frames {
		e.isFrames[section.ID] = true
		for _, r := range section.Records {
			if r.Function == resolve.None || !e.s.Fates[r.Function].Live() {
				continue
			}
			for _, relocs := range [][]elfio.Reloc{r.Relocs, section.Records[r.CIE].Relocs} {
				for _, reloc := range relocs {
					if target, ok := targetOf(f, int(reloc.Symbol)); ok && target.Section != r.Function {
						e.tie(f, r.Function, target, graph.Unwinding)
					}
				}
			}
		}
	}
}

func (e *Edges) tie(f *resolve.File, from resolve.SectionID, to Target, kind graph.Kind) {
	e.ties[f.ID] = append(e.ties[f.ID], tie{Edge{Target: to, Kind: kind}, e.firstTie[from]})
	e.firstTie[from] = int32(len(e.ties[f.ID]))
}

// targetOf gives where a relocation leads, by its symbol's index in a file.
func targetOf(f *resolve.File, index int) (_ Target, ok bool) {
	switch o := f.Object; {
	case index >= o.NumSymbols: // package relocs reports the damaged entry
		return Target{}, false
	case index >= o.FirstGlobal:
		return toGlobal(f.SymbolID(index)), true
	default:
		symbol := o.Symbol(index)
		return Target{f.SymbolID(index), f.SectionID(int(symbol.Section))}, symbol.InSection()
	}
}

// FromSection visits the edges from section i of an object. Those of its relocations come first.
func (e *Edges) FromSection(f *resolve.File, i int, visit func(Edge)) {
	id := f.SectionID(i)
	// Debug information refers to all the code that it describes, and must keep none of it.
	isCandidate := e.s.Fates[id].Live() || e.s.Fates[id] == Unused
	if isCandidate && f.Object.HasRelocs(i) && !e.isFrames[id] && f.Object.Section(i).Flags&elf.SHF_ALLOC != 0 {
		relocs := f.Object.Relocs(i)
		for n := range relocs.Count {
			r := relocs.At(n)
			if target, ok := targetOf(f, int(r.Symbol)); ok {
				visit(Edge{target, uint32(r.Offset), graph.Relocation})
			}
		}
	}
	for next := e.firstTie[id]; next != 0; next = e.ties[f.ID][next-1].next {
		visit(e.ties[f.ID][next-1].Edge)
	}
}

// FromLinkerSymbol visits the edges from a symbol that the linker defines.
func (e *Edges) FromLinkerSymbol(d *resolve.LinkerSymbol, visit func(Edge)) {
	for _, section := range e.bounded[d.Section] {
		visit(Edge{Target: toSection(section), Kind: graph.Bounds})
	}
	for _, read := range d.Reads {
		visit(Edge{Target: toGlobal(read), Kind: graph.Expression})
	}
	if d.Replaced != nil && slices.Contains(d.Reads, d.Symbol) {
		if symbol := d.Replaced.Object.Symbol(d.ReplacedIndex); symbol.InSection() {
			visit(Edge{Target: toSection(d.Replaced.SectionID(int(symbol.Section))), Kind: graph.Expression})
		}
	}
}
