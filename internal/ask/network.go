package ask

import (
	"sync"

	"glasslink/linker/graph"
)

// lists holds one list of indexes for each key, all in one slice.
type lists struct{ starts, items []int32 }

// group sorts the indexes below count by their keys, which are below keys. Those whose key is None are left out.
func group(keys, count int, key func(int) int32) lists {
	starts := make([]int32, keys+2)
	for i := range count {
		if k := key(i); k != none {
			starts[k+2]++
		}
	}
	for k := 2; k < len(starts); k++ {
		starts[k] += starts[k-1]
	}
	items := make([]int32, starts[keys+1])
	for i := range count {
		if k := key(i); k != none {
			items[starts[k+1]] = int32(i)
			starts[k+1]++
		}
	}
	return lists{starts, items}
}

func (l lists) of(key int32) []int32 { return l.items[l.starts[key]:l.starts[key+1]] }

// A node of a network is the origin, from which every root hangs; a file; a section, which stands for all of its
// group; or a symbol that is in no input's section. They are numbered in that order.
type node = int32

const origin node = 0

func (l *Link) numNodes() int { return 1 + len(l.Files) + len(l.Sections) + len(l.Symbols) }

func (l *Link) fileNode(id graph.FileID) node { return 1 + node(id) } // None gives the origin

func (l *Link) sectionNode(id graph.SectionID) node {
	if first := l.Sections[id].Group; first != none {
		id = first
	}
	return 1 + node(len(l.Files)) + node(id)
}

func (l *Link) symbolNode(id graph.SymbolID) node {
	if section := l.Symbols[id].Section; section != none && l.Sections[section].File != none {
		return l.sectionNode(section)
	}
	return 1 + node(len(l.Files)+len(l.Sections)) + node(id)
}

func (l *Link) targetNode(t graph.Target) node {
	if t.Symbol != none {
		return l.symbolNode(t.Symbol)
	}
	return l.sectionNode(t.Section)
}

// thingAt is the reverse of those four.
func (l *Link) thingAt(n node) Thing {
	files, sections := node(len(l.Files)), node(len(l.Sections))
	switch {
	case n <= files:
		return OfFile(graph.FileID(n - 1))
	case n <= files+sections:
		return Thing{Section, n - 1 - files}
	}
	return Thing{Symbol, n - 1 - files - sections}
}

// An edge says that one node keeps another.
type edge struct {
	from, to node
	symbol   graph.SymbolID // the name that it goes through, or None
	// It is reference number index of section. With no section, index is in the graph's Roots or Ties, or None.
	section graph.SectionID
	index   int32
}

// A network is a directed graph.
type network struct {
	nodes    int
	edges    []edge
	out      lists // edges by node
	in       func() lists
	bySymbol func() lists
}

func (l *Link) newNetwork(edges []edge) *network {
	n := &network{nodes: l.numNodes(), edges: edges}
	n.out = group(n.nodes, len(edges), func(i int) int32 { return edges[i].from })
	n.in = sync.OnceValue(func() lists { return group(n.nodes, len(edges), func(i int) int32 { return edges[i].to }) })
	n.bySymbol = sync.OnceValue(func() lists {
		return group(len(l.Symbols), len(edges), func(i int) int32 { return int32(edges[i].symbol) })
	})
	return n
}

// A tree holds a shortest path from the origin to each node that has one.
type tree struct {
	*network
	parent []int32 // by node, the path's last edge
	depth  []int32 // by node, how many nodes the path has; 0 if there is none
}

// search is a breadth-first search. It does not follow the edges from the origin that skip, if set, is true of.
func (n *network) search(skip func(edge) bool) *tree {
	t := &tree{n, make([]int32, n.nodes), make([]int32, n.nodes)}
	t.parent[origin], t.depth[origin] = none, 1
	for queue := []node{origin}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for _, i := range n.out.of(from) {
			if to := n.edges[i].to; t.depth[to] == 0 && (from != origin || skip == nil || !skip(n.edges[i])) {
				t.parent[to], t.depth[to] = i, t.depth[from]+1
				queue = append(queue, to)
			}
		}
	}
	return t
}

func (t *tree) reaches(n node) bool { return t.depth[n] > 0 }

// pathTo lists the edges from the origin to a node that the tree reaches.
func (t *tree) pathTo(n node) []int32 {
	path := make([]int32, t.depth[n]-1)
	for i := len(path) - 1; i >= 0; i-- {
		path[i] = t.parent[n]
		n = t.edges[path[i]].from
	}
	return path
}
