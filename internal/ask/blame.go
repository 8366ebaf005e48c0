package ask

import (
	"slices"

	"glasslink/internal/lazy"
	"glasslink/linker/graph"
)

// A Blame is a reference without which something would not be in the output. It stands for every use that one
// function or variable makes of one name.
type Blame struct {
	Reference
	// Bytes is what would go if only the reference went. It is counted as in Loss.
	Bytes graph.Bytes
}

type blameKey struct{ from, to Thing }

type blame struct {
	first edge // of those that were cut
	bytes graph.Bytes
	lost  []node // sorted
}

// contentOf lists the nodes with the code and data of some things, less those that the last call of without left in place.
func (h *holds) contentOf(things []Thing) (nodes []node) {
	l := h.link
	for _, t := range things {
		if t.Kind != File {
			nodes = append(nodes, l.nodeOf(t))
			continue
		}
		for _, object := range l.objectsOf(graph.FileID(t.ID)) {
			for _, id := range l.sectionsOf().of(int32(object)) {
				if n := l.sectionNode(graph.SectionID(id)); l.isContent(graph.SectionID(id)) && h.marks.isLost(n) {
					nodes = append(nodes, n)
				}
			}
		}
	}
	return nodes
}

// blameFor finds a reference that all of some nodes depend on. Any such lies on every path to them, so those of one
// path are tried. It prefers one in the user's own files, which they can remove, and then the nearest.
func (h *holds) blameFor(nodes []node) (found *Blame) {
	if len(nodes) == 0 || !h.reaches(nodes[0]) {
		return nil
	}
	l := h.link
	for _, i := range slices.Backward(h.suspectsFor(nodes[0])) {
		e := h.edges[i]
		if e.section == none {
			continue
		}
		r := l.describe(e)
		isInOwnFile := l.IsOwn(l.Sections[e.section].File)
		isOwn := isInOwnFile && !standardLibrary().MatchString(l.RawName(r.From))
		// Nobody is helped by hearing that the start-up code calls main.
		if r.Kind != graph.Relocation || !isOwn && found != nil || !isInOwnFile && l.IsOwn(l.FileOf(r.To)) {
			continue
		}
		b := h.tryWithout(r, e)
		if !slices.ContainsFunc(nodes, func(n node) bool { _, isLost := slices.BinarySearch(b.lost, n); return !isLost }) {
			found = &Blame{l.describeWithLine(b.first), b.bytes}
			if isOwn {
				break
			}
		}
	}
	return found
}

// standardLibrary matches the mangled names in std and __gnu_cxx. A user's object has instances of their templates,
// but the user cannot edit those.
var standardLibrary = lazy.Regexp(`^_ZZ?N?[rVK]*[RO]?(S[tabsiod]|9__gnu_cxx)`)

// suspectsFor lists the edges of a path to a node, the nearest last. A weak reference or __start_X may lead into a
// member that something else pulled, and the node then depends on that pull too.
func (h *holds) suspectsFor(n node) (suspects []int32) {
	l := h.link
	for _, i := range h.pathTo(n) {
		e, to := h.edges[i], l.thingAt(h.edges[i].to)
		if to.Kind == Section && l.thingAt(e.from).Kind != File && l.FileOf(to) != l.FileOf(l.thingAt(e.from)) {
			file := l.fileNode(l.FileOf(to))
			pullsToo := func(other int32) bool { return h.edges[other].to == file && h.edges[other].index == e.index }
			if h.reaches(file) && (e.section == none || !slices.ContainsFunc(h.edgesOf.of(int32(e.section)), pullsToo)) {
				suspects = append(suspects, h.pathTo(file)...)
			}
		}
		suspects = append(suspects, i)
	}
	return suspects
}

// tryWithout removes a reference, of which e is one edge.
func (h *holds) tryWithout(r Reference, e edge) *blame {
	key := blameKey{r.From, r.To}
	if h.blames[key] == nil {
		l := h.link
		target := func(e edge) graph.Target { return l.Sections[e.section].References[e.index].Target }
		parts := l.splitFunctions()[r.From]
		if parts == nil {
			parts = []Thing{r.From}
		}
		var cut removal
		for _, part := range parts {
			for _, i := range h.edgesFrom(part) {
				if target(h.edges[i]) == target(e) && l.describe(h.edges[i]).From == part {
					cut.edges = append(cut.edges, i)
				}
			}
		}
		b := &blame{first: e, lost: h.without(cut)}
		if len(cut.edges) > 0 {
			b.first = h.edges[cut.edges[0]]
		}
		b.bytes = h.bytesOf(cut, b.lost)
		slices.Sort(b.lost)
		h.blames[key] = b
	}
	return h.blames[key]
}
