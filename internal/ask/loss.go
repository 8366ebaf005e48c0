package ask

import (
	"slices"

	"glasslink/linker/graph"
)

// What would go if a library went? Its own bytes, and all that it dominates: whatever every path from the origin
// must pass through it to reach. A dominator tree answers that for one node, but a library, a member or a template
// is a set of nodes, and two of them may hold together what neither holds alone. So the same question is put
// to the tree of shortest paths instead:
//
//  1. Only what lies below the set in that tree is in doubt, since the rest still has its path.
//  2. Of those, keep each that has an edge from a node that is not in doubt, and all that it leads to.
//  3. The others go.
//
// The work is in proportion to what is in doubt, so it can be done for every symbol of a large program.

// A removal is a change to the network.
type removal struct {
	nodes   []node
	edges   []int32
	symbols []graph.SymbolID // those that are cut out of a section that may stay
}

// marks are scratch space. A value counts only if it is at least round, so that nothing need be cleared.
type marks struct {
	round      uint32
	nodes, cut []uint32
}

// A node's mark is the round plus one of these.
const (
	saved = iota
	inDoubt
	removed
	numMarks
)

func (m *marks) is(n node, mark uint32) bool { return m.nodes[n] == m.round+mark }

func (m *marks) isLost(n node) bool { return m.nodes[n] > m.round+saved }

// without lists the nodes that a removal takes out. Until the next call, marks.isLost is true of them.
func (h *holds) without(r removal) []node {
	for {
		lost := h.unreachable(r)
		stranded := h.stranded(lost)
		if len(stranded) == 0 {
			return lost
		}
		r.nodes = slices.Concat(r.nodes, stranded)
	}
}

func (h *holds) unreachable(r removal) []node {
	m := &h.marks
	m.round += numMarks
	var doubts []node
	doubt := func(n node, mark uint32) {
		if h.reaches(n) && !m.isLost(n) {
			m.nodes[n], doubts = m.round+mark, append(doubts, n)
		}
	}
	for _, n := range r.nodes {
		doubt(n, removed)
	}
	for _, i := range r.edges {
		m.cut[i] = m.round
		if to := h.edges[i].to; h.parent[to] == i {
			doubt(to, inDoubt)
		}
	}
	for next := 0; next < len(doubts); next++ {
		for _, i := range h.out.of(doubts[next]) {
			if to := h.edges[i].to; h.parent[to] == i {
				doubt(to, inDoubt)
			}
		}
	}

	isHeld := func(i int32) bool {
		return m.cut[i] != m.round && h.reaches(h.edges[i].from) && !m.isLost(h.edges[i].from)
	}
	for _, n := range doubts {
		if !m.is(n, inDoubt) || !slices.ContainsFunc(h.in().of(n), isHeld) {
			continue
		}
		m.nodes[n] = m.round + saved
		for stack := []node{n}; len(stack) > 0; {
			from := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, i := range h.out.of(from) {
				if to := h.edges[i].to; m.is(to, inDoubt) && m.cut[i] != m.round {
					m.nodes[to], stack = m.round+saved, append(stack, to)
				}
			}
		}
	}
	return slices.DeleteFunc(doubts, func(n node) bool { return !m.isLost(n) })
}

// stranded lists the sections that are still reached though their files are lost. Under --gc-sections a weak
// reference does that: it keeps a section alive, but pulls no member.
func (h *holds) stranded(lost []node) (found []node) {
	l := h.link
	stays := func(file graph.FileID) bool { return !h.marks.isLost(l.fileNode(file)) }
	for _, n := range lost {
		if t := l.thingAt(n); t.Kind == File {
			for _, id := range l.sectionsOf().of(t.ID) {
				if section := l.sectionNode(graph.SectionID(id)); h.reaches(section) && !h.marks.isLost(section) && !slices.ContainsFunc(h.copies[section], stays) {
					found = append(found, section)
				}
			}
		}
	}
	return found
}

// removalOf takes some things out of the link, with every reference to them and from them.
func (h *holds) removalOf(things []Thing) (r removal) {
	l := h.link
	for _, t := range l.withColdParts(things) {
		if t.Kind == Symbol && l.SectionOf(t) != none && l.AreAliases(t, l.SoleSymbol(l.SectionOf(t))) {
			t = OfSection(l.SectionOf(t))
		}
		switch t.Kind {
		case File:
			for _, object := range l.objectsOf(graph.FileID(t.ID)) {
				r.nodes = append(r.nodes, l.fileNode(object))
			}
		case Section:
			r.nodes, r.edges = append(r.nodes, l.nodeOf(t)), append(r.edges, h.edgesOf.of(t.ID)...)
			for _, symbol := range l.symbolsIn().of(t.ID) {
				r.edges = append(r.edges, h.bySymbol().of(symbol)...)
			}
		case Symbol:
			r.symbols, r.edges = append(r.symbols, graph.SymbolID(t.ID)), append(r.edges, h.edgesFrom(t)...)
			for _, alias := range l.aliasesOf(t) {
				r.edges = append(r.edges, h.bySymbol().of(alias)...)
			}
		}
	}
	return r
}

func (l *Link) aliasesOf(symbol Thing) []int32 {
	s := &l.Symbols[symbol.ID]
	if s.Section == none {
		return []int32{symbol.ID}
	}
	all := l.symbolsIn().of(int32(s.Section))
	start, _ := slices.BinarySearchFunc(all, s.Offset, func(id int32, at uint64) int { return falseFirst(l.Symbols[id].Offset >= at, true) })
	end := start
	for end < len(all) && l.Symbols[all[end]].Offset == s.Offset {
		end++
	}
	return all[start:end]
}

// edgesFrom lists the edges that start in a symbol or a section.
func (h *holds) edgesFrom(t Thing) (found []int32) {
	l, section := h.link, h.link.SectionOf(t)
	if section == none {
		return nil
	}
	if t.Kind == Section {
		return h.edgesOf.of(t.ID)
	}
	s, references := &l.Symbols[t.ID], l.Sections[section].References
	for _, i := range h.edgesOf.of(int32(section)) {
		r := &references[h.edges[i].index]
		if r.Kind == graph.Relocation && (uint64(r.Offset)-s.Offset < s.Size || s.Size == 0 && l.HolderAt(section, uint64(r.Offset)) == t) {
			found = append(found, i)
		}
	}
	return found
}

// bytesOf adds up what the last call of without took out.
func (h *holds) bytesOf(r removal, lost []node) (total graph.Bytes) {
	l := h.link
	for _, n := range lost {
		total = Sum(total, h.weights[n])
		if t := l.thingAt(n); t.Kind == Section && len(h.shares) > 0 {
			total = less(total, h.stillShared(graph.SectionID(t.ID)))
		}
	}
	for _, id := range r.symbols {
		if s := &l.Symbols[id]; s.Section != none && !h.marks.isLost(l.symbolNode(id)) {
			total = Sum(total, Sum(l.bytesIn(s.Section, s.Size), tablesOf(s)))
		}
	}
	return total
}

// stillShared counts the bytes of a lost section that a section which stays would then have to supply.
func (h *holds) stillShared(section graph.SectionID) graph.Bytes {
	var size, end uint64
	for _, share := range h.shares[section] {
		if share.User == none || !h.marks.isLost(h.link.sectionNode(share.User)) {
			start := max(end, uint64(share.Offset))
			end = max(end, uint64(share.Offset)+uint64(share.Size))
			size += end - start
		}
	}
	return h.link.bytesIn(section, size)
}

// A Loss is what would go if some things went.
type Loss struct {
	// Bytes counts the things, all that only they hold in, and the entries for both in the linker's tables. It leaves
	// out padding, and what another file would then supply: a COMDAT group or a string that it also has.
	Bytes graph.Bytes
	// Files counts the objects and members that would leave the link.
	Files int
	// Blame is nil unless removing one reference would take all of the things out.
	Blame *Blame
}

// LossOf works out what would go with some things. It needs a link that succeeded.
func (l *Link) LossOf(things ...Thing) Loss {
	h := l.holds()
	r := h.removalOf(things)
	lost := h.without(r)
	loss := Loss{Bytes: h.bytesOf(r, lost), Files: l.countObjects(lost)}
	loss.Blame = h.blameFor(h.contentOf(things))
	return loss
}

// bytesLost is LossOf without the blame, which takes several times as long.
func (l *Link) bytesLost(things []Thing) graph.Bytes {
	h := l.holds()
	r := h.removalOf(things)
	return h.bytesOf(r, h.without(r))
}

func (l *Link) countObjects(nodes []node) (count int) {
	for _, n := range nodes {
		if t := l.thingAt(n); t.Kind == File && len(l.sectionsOf().of(t.ID)) > 0 {
			count++
		}
	}
	return count
}
