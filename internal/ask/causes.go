package ask

import (
	"cmp"
	"slices"

	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// Why did something come? In the network of what holds each part in the output (holds.go), call a node fresh if the
// other link lacks it. Every path to a fresh node has an edge that leads from what both links have to what is fresh.
// That edge is the cause: the other link cannot have it, or it would have the node too. Each fresh node is counted for
// the nearest such edge. What went is found in the same way, with the two links exchanged.

// A ChangeKind is a sort of cause. The comments are for what came.
type ChangeKind string

const (
	ByReference  ChangeKind = "reference"   // References are new
	ByInput      ChangeKind = "input"       // the file Thing is new on the command line, or under --whole-archive
	ByRoot       ChangeKind = "root"        // Thing is a new root, for Reason
	ByDefinition ChangeKind = "definition"  // the name Thing was wanted before, and another file now supplies it
	ByContent    ChangeKind = "content"     // the object Thing has new sections
	ByDebugging  ChangeKind = "debug"       // objects have new sections that are not loaded
	ByCollecting ChangeKind = "gc-sections" // only the other link had that flag
	ByStripping  ChangeKind = "strip"       // the other link's -s or -S left it out
	ByDiscarding ChangeKind = "discard"     // the other link's script did
)

// A ChangeCause is one difference between two links, with what came or went through it.
type ChangeCause struct {
	Trend Trend // if Came, its things are the new link's; if Went, the old link's
	Kind  ChangeKind
	Thing Thing
	// Others counts the further roots or names of a cause that stands for several.
	Others     int
	Reason     graph.Reason
	Supplier   graph.FileID // of a definition: its library or, if that supplied it in the other link too, its member
	References []Reference  // the first few have lines
	WasWeak    bool         // the other link has the first of them too, but as a weak reference, which pulls nothing

	// Bytes is counted as in Loss. Shared is the part of it that another cause leads to as well.
	Bytes, Shared graph.Bytes
	Files         []graph.FileID // the objects, members and shared libraries among it
}

func (c ChangeCause) Delta() Delta {
	if c.Trend == Went {
		return Between(c.Bytes, graph.Bytes{})
	}
	return Between(graph.Bytes{}, c.Bytes)
}

// A causeKey is equal for the edges that are told as one cause.
type causeKey struct {
	kind  ChangeKind
	which int32
}

type causeFinder struct {
	*side
	isFresh []bool // by node
	inner   []edge // from one fresh node to another
	causes  []ChangeCause
	index   map[causeKey]int32
	entries []entry
	told    map[toldKey]bool
	// othersReferences has, for some sections of the other link, which function or variable refers to what.
	othersReferences map[graph.SectionID]map[blameKey]bool
	rootReasons      map[node]graph.Reason
}

// An entry is a fresh node that a cause leads to.
type entry struct {
	node  node
	cause int32
}

type toldKey struct {
	cause int32
	blameKey
}

func (s *side) causes(trend Trend) []ChangeCause {
	f := &causeFinder{side: s, index: map[causeKey]int32{}, told: map[toldKey]bool{},
		othersReferences: map[graph.SectionID]map[blameKey]bool{}, rootReasons: map[node]graph.Reason{}}
	f.markFresh()
	for _, root := range slices.Backward(s.Roots) {
		f.rootReasons[s.targetNode(root.Target)] = root.Reason
	}
	h := s.holds()
	var groups []edge
	for _, e := range slices.Concat(h.edges, f.edgesToGroups()) {
		switch {
		case !f.isFresh[e.to] || !h.reaches(e.from):
		case f.isFresh[e.from] && e.symbol != none && f.wasSuppliedElsewhere(e.symbol) && f.wasPulled(f.Symbols[e.symbol].File):
			f.enterDefinition(e) // -static has another start-up file, but that is not why it takes in the C library
		case f.isFresh[e.from]:
			f.inner = append(f.inner, e)
		case f.isGroup(e.to) && e.section == none && !s.Collected && !s.other.Collected:
			groups = append(groups, e)
		default:
			f.cross(e)
		}
	}
	// A group that no reference leads to is there only because its file has it.
	owners, _ := f.spread()
	for _, e := range groups {
		if owners[e.to] == none {
			f.cross(e)
		}
	}
	f.count()
	f.countSymbolTable()
	for i := range f.causes {
		f.causes[i].Trend = trend
	}
	return slices.DeleteFunc(f.causes, func(c ChangeCause) bool { return c.Bytes == graph.Bytes{} && c.Files == nil })
}

func (f *causeFinder) markFresh() {
	h := f.holds()
	f.isFresh = make([]bool, h.nodes)
	for n := origin + 1; int(n) < h.nodes; n++ {
		if !h.reaches(n) {
			continue
		}
		t := f.thingAt(n)
		p := f.partner(t)
		switch t.Kind {
		case File:
			f.isFresh[n] = f.isIncluded(t) && (p.Kind == "" || !f.other.isIncluded(p))
		case Section:
			f.isFresh[n] = f.IsLive(graph.SectionID(t.ID)) && (p.Kind == "" || !f.other.IsLive(graph.SectionID(p.ID)))
		case Symbol:
			f.isFresh[n] = f.verdictOn(t) == Imported && (p.Kind == "" || f.other.verdictOn(p) != Imported)
		}
	}
}

func (f *causeFinder) isGroup(n node) bool {
	t := f.thingAt(n)
	return t.Kind == Section && f.Sections[t.ID].Group != none
}

// edgesToGroups gives the references to fresh COMDAT groups in a link without --gc-sections. There they hold
// nothing in, but the compiler emits an inline function or a template's instance only where something uses it.
func (f *causeFinder) edgesToGroups() (edges []edge) {
	if f.Collected || f.other.Collected {
		return nil
	}
	for id := range graph.SectionID(len(f.Sections)) {
		for i, r := range f.Sections[id].References {
			if to := f.targetNode(r.Target); f.isFresh[to] && f.isGroup(to) {
				edges = append(edges, edge{f.sectionNode(id), to, r.Symbol, id, int32(i)})
			}
		}
	}
	return edges
}

// cross finds the cause of an edge to a fresh node from one that is not.
func (f *causeFinder) cross(e edge) {
	to, isPull := f.thingAt(e.to), f.thingAt(e.to).Kind == File && e.symbol != none
	file := f.FileOf(to)
	follow := func(from node) { f.inner = append(f.inner, edge{from: from, to: e.to}) }
	isInFreshFile := file != none && f.isFresh[f.fileNode(file)]
	switch kind := f.droppedBy(to); {
	case kind != "":
		f.enter(causeKey{kind: kind}, e.to, Thing{})
	case isPull && (f.wasSuppliedElsewhere(e.symbol) || f.didNeed(e)):
		f.enterDefinition(e)
	case isPull && e.from == origin:
		f.enterRoot(e.to, OfSymbol(e.symbol), graph.Asked)
	case isPull && e.section == none: // a symbol table names it, though no relocation does
		f.enterReference(e, Reference{From: f.thingAt(e.from), To: OfSymbol(e.symbol)})
	case isPull && f.isFresh[f.sectionNode(e.section)] && (f.Collected || f.isGroup(f.sectionNode(e.section))):
		follow(f.sectionNode(e.section))
	case isPull:
		f.enterReference(e, f.describe(e))
	case to.Kind == File:
		f.enter(causeKey{ByInput, int32(f.LibraryOf(file))}, e.to, OfFile(f.LibraryOf(file)))
	case e.section == none && e.index == none:
		f.crossFromFile(e)
	case isInFreshFile && (!f.isNew(e) || !f.wasPulled(file) || f.Files[file].Action == record.PullWhole):
		follow(f.fileNode(file)) // as a weak reference does, it only finds what came for another cause
	case e.symbol != none && f.wasSuppliedElsewhere(e.symbol):
		f.enterDefinition(e)
	case f.isNew(e):
		f.enterReference(e, f.describe(e))
	case file != none && to.Kind == Section:
		f.enter(causeKey{ByContent, int32(file)}, e.to, OfFile(file))
	}
}

// crossFromFile is for a section that hangs from its file, and for a root.
func (f *causeFinder) crossFromFile(e edge) {
	to, file := f.thingAt(e.to), f.thingAt(e.from)
	reason, isRoot := f.rootReasons[e.to]
	switch {
	case to.Kind == Section && !f.IsLoaded(graph.SectionID(to.ID)) && f.partner(to).Kind != "":
		// --gc-sections keeps a file's debug information if it keeps any of its code or data.
		for _, id := range f.sectionsOf().of(file.ID) {
			if n := f.sectionNode(graph.SectionID(id)); f.isFresh[n] && f.IsLoaded(graph.SectionID(id)) {
				f.inner = append(f.inner, edge{from: n, to: e.to})
			}
		}
	case to.Kind == Section && !f.IsLoaded(graph.SectionID(to.ID)):
		f.enter(causeKey{kind: ByDebugging}, e.to, Thing{})
	case isRoot && (f.Collected || to.Kind == Symbol):
		f.enterRoot(e.to, cmp.Or(OfSymbol(e.symbol), to), reason)
	case file.Kind == File && f.partner(to).Kind == "":
		f.enter(causeKey{ByContent, file.ID}, e.to, file)
	}
}

// droppedBy tells which flag or script made the other link drop a section that it had too, or gives "".
func (f *causeFinder) droppedBy(t Thing) ChangeKind {
	p := f.partner(t)
	if p.Kind != Section {
		return ""
	}
	switch fate := f.other.Sections[p.ID].Fate; {
	case fate == record.Unused && !f.Collected:
		return ByCollecting
	case fate == record.Stripped:
		return ByStripping
	case fate == record.Discarded:
		return ByDiscarding
	}
	return ""
}

// wasSuppliedElsewhere tells whether the other link needed a name too, and did not take it from the same file.
func (f *causeFinder) wasSuppliedElsewhere(symbol graph.SymbolID) bool {
	p := graph.SymbolID(f.symbols[symbol])
	file := f.Symbols[symbol].File
	return p != none && file != none && f.other.wanted()[p] && !f.isSameFile(file, f.other.Symbols[p].File)
}

// didNeed tells whether the file that a pull starts in needed the name in the other link too, even if it defined it itself.
func (f *causeFinder) didNeed(e edge) bool {
	if e.section == none {
		return f.didMention(e, graph.Uses)
	}
	return !f.isNew(e) && !f.didMention(e, graph.UsesWeakly)
}

// didMention tells whether the file that an edge starts in had a role for the edge's name in the other link.
func (f *causeFinder) didMention(e edge, role graph.Role) bool {
	p := f.partner(OfFile(f.FileOf(f.thingAt(e.from))))
	return p.Kind == File && slices.Contains(f.other.Files[p.ID].Mentions, graph.Mention{Symbol: graph.SymbolID(f.symbols[e.symbol]), Role: role})
}

// isNew tells whether the other link lacks a reference. One to static data or to a string names only a section, so it is
// not new just because the compiler has divided the sections in another way.
func (f *causeFinder) isNew(e edge) bool {
	r := f.describe(e)
	from, to := f.partner(r.From), f.partner(r.To)
	if e.section == none {
		return r.Kind == graph.Expression
	}
	section := f.other.SectionOf(from)
	if section != none && r.To.Kind == Section && (to.Kind == "" || f.other.Sections[to.ID].Size == 0 && !f.other.Inferred) {
		return false
	}
	if section == none || to.Kind == "" {
		return true
	}
	if f.othersReferences[section] == nil {
		f.othersReferences[section] = map[blameKey]bool{}
		for i := range f.other.Sections[section].References {
			old := f.other.describe(edge{section: section, index: int32(i)})
			f.othersReferences[section][blameKey{old.From, old.To}] = true
		}
	}
	had := func(to Thing) bool { return f.othersReferences[section][blameKey{from, to}] }
	return !had(to) && !(to.Kind == Symbol && f.other.Symbols[to.ID].Local && had(OfSection(f.other.SectionOf(to))))
}

// enter notes that a cause leads to a node.
func (f *causeFinder) enter(key causeKey, n node, about Thing) int32 {
	i, isKnown := f.index[key]
	if !isKnown {
		i, f.index[key] = int32(len(f.causes)), int32(len(f.causes))
		f.causes = append(f.causes, ChangeCause{Kind: key.kind, Thing: about})
	}
	f.entries = append(f.entries, entry{n, i})
	if told := (toldKey{i, blameKey{to: about}}); !f.told[told] {
		f.told[told] = true
		if isKnown {
			f.causes[i].Others++
		}
		if !f.IsOwn(f.FileOf(f.causes[i].Thing)) && f.IsOwn(f.FileOf(about)) { // the user knows their own names best
			f.causes[i].Thing = about
		}
	}
	return i
}

func (f *causeFinder) enterRoot(n node, root Thing, reason graph.Reason) {
	i := f.enter(causeKey{ByRoot, int32(reason)}, n, root)
	f.causes[i].Reason = reason
}

func (f *causeFinder) enterDefinition(e edge) {
	supplier, p := f.Symbols[e.symbol].File, f.symbols[e.symbol]
	if p == none || !f.isSameLibrary(supplier, f.other.Symbols[p].File) {
		supplier = f.LibraryOf(supplier)
	}
	i := f.enter(causeKey{ByDefinition, int32(supplier)}, e.to, OfSymbol(e.symbol))
	f.causes[i].Supplier = supplier
}

// enterReference makes one cause of all the references to a fresh file, or else to one node.
func (f *causeFinder) enterReference(e edge, r Reference) {
	const withLines = 4
	target := e.to
	if file := f.fileNode(f.FileOf(f.thingAt(e.to))); f.isFresh[file] {
		target = file
	}
	i := f.enter(causeKey{ByReference, target}, e.to, Thing{})
	if told := (toldKey{i, blameKey{r.From, r.To}}); !f.told[told] {
		if e.section != none && len(f.causes[i].References) < withLines {
			r = f.describeWithLine(e)
		}
		if f.causes[i].References == nil && e.section != none && e.symbol != none && !f.isNew(e) {
			f.causes[i].WasWeak = f.didMention(e, graph.UsesWeakly)
		}
		f.told[told], f.causes[i].References = true, append(f.causes[i].References, r)
	}
}

// spread gives each fresh node its nearest cause, or None, and tells whether another cause reaches it too.
func (f *causeFinder) spread() (owners partners, isShared []bool) {
	owners, isShared = unpaired(len(f.isFresh)), make([]bool, len(f.isFresh))
	out := group(len(f.isFresh), len(f.inner), func(i int) int32 { return f.inner[i].from })
	var queue []node
	// A node is queued when it gets an owner, and once more if it turns out to be shared.
	reach := func(n node, cause int32, shared bool) {
		if owners[n] == none {
			owners[n], isShared[n], queue = cause, shared, append(queue, n)
		} else if !isShared[n] && (shared || owners[n] != cause) {
			isShared[n], queue = true, append(queue, n)
		}
	}
	for _, e := range f.entries {
		reach(e.node, e.cause, false)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, i := range out.of(queue[0]) {
			reach(f.inner[i].to, owners[queue[0]], isShared[queue[0]])
		}
	}
	return owners, isShared
}

func (f *causeFinder) count() {
	owners, isShared := f.spread()
	for n, owner := range owners {
		if owner == none {
			continue
		}
		c, weight := &f.causes[owner], f.holds().weights[n]
		c.Bytes = Sum(c.Bytes, weight)
		if isShared[n] {
			c.Shared = Sum(c.Shared, weight)
		}
		if t := f.thingAt(node(n)); t.Kind == File {
			c.Files = append(c.Files, graph.FileID(t.ID))
		}
	}
}

// countSymbolTable gives -s the entries of .symtab for what both links have.
func (f *causeFinder) countSymbolTable() {
	isSymtab := func(o graph.Output) bool { return o.Name == ".symtab" }
	if !slices.ContainsFunc(f.Outputs, isSymtab) || slices.ContainsFunc(f.other.Outputs, isSymtab) {
		return
	}
	i := f.enter(causeKey{kind: ByStripping}, origin, Thing{})
	bytes := &f.causes[i].Bytes
	for id := range graph.SymbolID(len(f.Symbols)) {
		if !f.isFresh[f.symbolNode(id)] {
			bytes.File += uint64(f.Symbols[id].Tables)
		}
	}
	for id := range graph.FileID(len(f.Files)) {
		if !f.isFresh[f.fileNode(id)] {
			bytes.File += uint64(f.Files[id].Tables)
		}
	}
}
