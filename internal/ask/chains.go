package ask

import (
	"cmp"
	"slices"

	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// A Reference is one edge, in the names that a programmer knows.
type Reference struct {
	From, To Thing // each a symbol or, where no symbol covers the place, a section
	Kind     graph.Kind
	Line     Line
}

// A Chain leads from a root of garbage collection to something that the root keeps alive. One reference may
// arrive at a function, and the next leave from another in the same section or group: those stay or go together.
type Chain struct {
	Root       Thing
	Reason     graph.Reason
	References []Reference
}

// A Pull is the scan taking a member, or a shared library under --as-needed, for a name that a file had left undefined.
type Pull struct {
	File graph.FileID
	For  graph.SymbolID
	By   graph.FileID // None if the command line or a script wanted the name
	// From is what in By refers to the name, if the graph has that. IsFromDead says that no chain reaches a reference
	// to the name, in By or in any other file.
	From       Thing
	IsFromDead bool
	Line       Line
}

// connectReferences makes the network that --gc-sections walks.
func (l *Link) connectReferences() *network {
	edges := make([]edge, 0, len(l.Roots)+len(l.Ties)+l.countReferences())
	for i, root := range l.Roots {
		edges = append(edges, edge{origin, l.targetNode(root.Target), root.Symbol, none, int32(i)})
	}
	// Of chains of one length, the search then finds the entry point's.
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(l.Roots[a.index].Reason, l.Roots[b.index].Reason) })
	edges = l.appendTies(edges)
	for id := range graph.SectionID(len(l.Sections)) {
		from := l.sectionNode(id)
		for i, r := range l.Sections[id].References {
			edges = append(edges, edge{from, l.targetNode(r.Target), r.Symbol, id, int32(i)})
		}
	}
	return l.newNetwork(edges)
}

func (l *Link) countReferences() (count int) {
	for i := range l.Sections {
		count += len(l.Sections[i].References)
	}
	return count
}

func (l *Link) appendTies(edges []edge) []edge {
	for i, tie := range l.Ties {
		edges = append(edges, edge{l.symbolNode(tie.From), l.targetNode(tie.Target), tie.Symbol, none, int32(i)})
	}
	return edges
}

func (l *Link) targetThing(t graph.Target) Thing {
	if t.Symbol != none {
		return OfSymbol(t.Symbol)
	}
	return l.SoleSymbol(t.Section)
}

// describe names an edge that is a reference or a tie. It leaves out the line, which takes long to find.
func (l *Link) describe(e edge) Reference {
	if e.section == none {
		tie := l.Ties[e.index]
		return Reference{From: OfSymbol(tie.From), To: l.targetThing(tie.Target), Kind: tie.Kind}
	}
	r := l.Sections[e.section].References[e.index]
	from := l.SoleSymbol(e.section)
	if r.Kind == graph.Relocation {
		from = l.HolderAt(e.section, uint64(r.Offset))
	}
	return Reference{From: from, To: l.targetThing(r.Target), Kind: r.Kind}
}

func (l *Link) describeWithLine(e edge) Reference {
	r := l.describe(e)
	if r.Kind == graph.Relocation {
		r.Line = l.lineAt(e.section, uint64(l.Sections[e.section].References[e.index].Offset))
	}
	return r
}

func (l *Link) chainAlong(path []int32) *Chain {
	edges := l.references().edges
	root := l.Roots[edges[path[0]].index]
	c := &Chain{Root: l.targetThing(root.Target), Reason: root.Reason}
	arrived := c.Root
	for _, i := range path[1:] {
		r := l.describeWithLine(l.edgeFrom(arrived, edges[i]))
		if l.AreAliases(arrived, r.From) {
			r.From = arrived
		}
		c.References, arrived = append(c.References, r), r.To
	}
	return c
}

// edgeFrom gives an edge between the same nodes as e, and if it can, one that starts in a given symbol.
func (l *Link) edgeFrom(symbol Thing, e edge) edge {
	n := l.references()
	for _, i := range n.out.of(e.from) {
		if other := n.edges[i]; other.to == e.to && other.symbol == e.symbol && l.AreAliases(symbol, l.describe(other).From) {
			return other
		}
	}
	return e
}

// AreAliases tells whether two things are one, or are symbols for one place.
func (l *Link) AreAliases(a, b Thing) bool {
	if a == b || a.Kind != Symbol || b.Kind != Symbol {
		return a == b
	}
	x, y := &l.Symbols[a.ID], &l.Symbols[b.ID]
	return x.Section != none && x.Section == y.Section && x.Offset == y.Offset
}

// ChainTo gives the shortest chain of references to a thing, or nil if no root leads to it.
func (l *Link) ChainTo(t Thing) *Chain {
	shortest := l.shortest()
	switch t.Kind {
	case File:
		return l.chainToFile(graph.FileID(t.ID))
	case Section:
		if n := l.sectionNode(graph.SectionID(t.ID)); shortest.reaches(n) {
			return l.chainAlong(shortest.pathTo(n))
		}
	case Symbol:
		if path := l.pathToSymbol(graph.SymbolID(t.ID)); path != nil {
			return l.chainAlong(path)
		}
	}
	return nil
}

// pathToSymbol prefers a path that ends by naming the symbol to one that only reaches its section.
func (l *Link) pathToSymbol(id graph.SymbolID) []int32 {
	shortest, n := l.shortest(), l.symbolNode(id)
	if !shortest.reaches(n) {
		return nil
	}
	best := int32(none)
	for _, i := range shortest.in().of(n) {
		e := shortest.edges[i]
		if e.symbol == none || !l.AreAliases(OfSymbol(e.symbol), OfSymbol(id)) || !shortest.reaches(e.from) {
			continue
		}
		if best != none && shortest.depth[e.from] >= shortest.depth[shortest.edges[best].from] {
			continue
		}
		// A function that only calls itself is not kept by that.
		isLoop := e.from == n && (e.section == none || l.AreAliases(l.describe(e).From, OfSymbol(id)) || l.describe(e).From.Kind != Symbol)
		if !isLoop && (e.from == n || !slices.ContainsFunc(shortest.pathTo(e.from), func(i int32) bool { return l.leavesFrom(i, id) })) {
			best = i
		}
	}
	if best == none {
		return shortest.pathTo(n)
	}
	return append(shortest.pathTo(shortest.edges[best].from), best)
}

// leavesFrom tells whether an edge starts in a symbol.
func (l *Link) leavesFrom(i int32, id graph.SymbolID) bool {
	e := l.references().edges[i]
	return e.from == l.symbolNode(id) && l.AreAliases(l.describe(e).From, OfSymbol(id))
}

// chainToFile starts outside a file if it can. Otherwise it starts at one of the file's own roots, such as a constructor.
func (l *Link) chainToFile(file graph.FileID) *Chain {
	var nodes []node
	inside := map[node]bool{}
	for _, object := range l.objectsOf(file) {
		for _, id := range l.sectionsOf().of(int32(object)) {
			inside[l.sectionNode(graph.SectionID(id))] = true
			if l.isContent(graph.SectionID(id)) {
				nodes = append(nodes, l.sectionNode(graph.SectionID(id)))
			}
		}
		for _, m := range l.Files[object].Mentions {
			if l.Files[object].Kind == record.SharedFile && l.Symbols[m.Symbol].File == object {
				nodes = append(nodes, l.symbolNode(m.Symbol))
			}
		}
	}
	path := l.shortest().pathToNearest(nodes)
	isOwnRoot := func(e edge) bool { return inside[e.to] && l.Roots[e.index].Symbol == none }
	if path != nil && isOwnRoot(l.references().edges[path[0]]) {
		if outer := l.references().search(isOwnRoot).pathToNearest(nodes); outer != nil {
			path = outer
		}
	}
	if path == nil {
		return nil
	}
	return l.chainAlong(path)
}

func (t *tree) pathToNearest(nodes []node) []int32 {
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(n node) bool { return !t.reaches(n) })
	if len(nodes) == 0 {
		return nil
	}
	return t.pathTo(slices.MinFunc(nodes, func(a, b node) int { return cmp.Compare(t.depth[a], t.depth[b]) }))
}

// PullsTo lists the pulls that led to a file, from the first. It is empty for a file that was not pulled.
func (l *Link) PullsTo(file graph.FileID) (pulls []Pull) {
	for file != none && l.wasPulled(file) && len(pulls) < len(l.Files) {
		f := &l.Files[file]
		pulls, file = append(pulls, l.describePull(file)), f.By
	}
	slices.Reverse(pulls)
	return pulls
}

func (l *Link) wasPulled(file graph.FileID) bool {
	return l.Files[file].Included && l.Files[file].For != none
}

func (l *Link) describePull(file graph.FileID) Pull {
	pull := Pull{File: file, For: l.Files[file].For, By: l.Files[file].By}
	if pull.By == none {
		return pull
	}
	n, isFromLive, isAnyLive := l.references(), false, false
	for _, i := range n.bySymbol().of(int32(pull.For)) {
		e := n.edges[i]
		isLive := l.shortest().reaches(e.from)
		if e.section != none && l.Sections[e.section].File == pull.By && (pull.From.Kind == "" || isLive && !isFromLive) {
			r := l.describeWithLine(e)
			pull.From, pull.Line, isFromLive = r.From, r.Line, isLive
		}
		isAnyLive = isAnyLive || isLive
	}
	// After ld -r, it is the final link that decides what is dead.
	pull.IsFromDead = pull.From.Kind != "" && !isAnyLive && !l.Inferred && (l.Collected || l.Kind != record.Relocatable)
	return pull
}

// referencesTo lists the references to a symbol, or into a section, with one for each function or variable that
// makes any. The first few have lines.
//
// The assembler writes a reference to a static name as its section and an addend. That need not point into the thing
// that is meant, so such references are listed only for a symbol that none names, and their To is the section.
func (l *Link) referencesTo(t Thing) (found []Reference) {
	const withLines = 8
	n, to := l.references(), l.nodeOf(t)
	var named, unnamed []edge
	for _, i := range n.in().of(to) {
		e := n.edges[i]
		if e.from == origin || t.Kind == Section && e.from == to || e.section != none && l.Sections[e.section].Name == ".eh_frame" {
			continue
		}
		switch r := l.describe(e); {
		case l.AreAliases(r.From, t):
		case t.Kind == Section || l.AreAliases(r.To, t):
			named = append(named, e)
		case r.To == OfSection(l.SectionOf(t)):
			unnamed = append(unnamed, e)
		}
	}
	if named == nil {
		named = unnamed
	}
	seen := map[Thing]bool{}
	for _, e := range named {
		if r := l.describe(e); !seen[r.From] {
			if len(found) < withLines {
				r = l.describeWithLine(e)
			}
			found, seen[r.From] = append(found, r), true
		}
	}
	return found
}

func (l *Link) nodeOf(t Thing) node {
	switch t.Kind {
	case Symbol:
		return l.symbolNode(graph.SymbolID(t.ID))
	case Section:
		return l.sectionNode(graph.SectionID(t.ID))
	}
	return l.fileNode(graph.FileID(t.ID))
}
