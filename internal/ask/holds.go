package ask

import (
	"cmp"
	"slices"
	"strings"

	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// holds is the network of all that holds something in the output. It joins the two mechanisms:
//
//	the origin  → a file         that is on the command line, or is wanted there by a name
//	a file      → a member       that defines a name which the file uses, from live code or dead
//	a file      → its sections   all of them or, under --gc-sections, its roots
//	a section   → a section      that it refers to, and its file's debug information, under --gc-sections
//	a section   → a symbol       that a shared library defines, and that so needs entries in the linker's tables
//
// A COMDAT group hangs from every file that has a copy, since if the first went, the next would supply it.
type holds struct {
	*tree
	link    *Link
	copies  map[node][]graph.FileID // of a group, the files whose copies were dropped
	edgesOf lists                   // by section
	weights []graph.Bytes           // by node, what goes with it
	shares  map[graph.SectionID][]graph.Share

	marks  marks
	blames map[blameKey]*blame
}

func (l *Link) connectHolds() *holds {
	h := &holds{link: l, copies: map[node][]graph.FileID{}, blames: map[blameKey]*blame{}}
	for file := range graph.FileID(len(l.Files)) {
		for _, m := range l.Files[file].Mentions {
			if m.Role != graph.Repeats {
				continue
			}
			if n := l.symbolNode(m.Symbol); len(h.copies[n]) == 0 || h.copies[n][len(h.copies[n])-1] != file {
				h.copies[n] = append(h.copies[n], file)
			}
		}
	}
	edges := h.appendSectionEdges(h.fileEdges())
	h.tree = l.newNetwork(edges).search(nil)
	h.edgesOf = group(len(l.Sections), len(edges), func(i int) int32 { return int32(edges[i].section) })
	h.marks = marks{nodes: make([]uint32, h.nodes), cut: make([]uint32, len(edges))}
	h.weigh()
	return h
}

func (h *holds) fileEdges() []edge {
	l := h.link
	edges, pulledFor := make([]edge, 0, 2*l.countReferences()+len(l.Sections)), map[graph.SymbolID]graph.FileID{}
	for file := range graph.FileID(len(l.Files)) {
		if f := &l.Files[file]; !l.wasPulled(file) && (f.Included || l.IsIndirect(file)) {
			edges = append(edges, edge{origin, l.fileNode(file), none, none, none})
		} else if l.wasPulled(file) && (l.Symbols[f.For].File != file || f.Action == record.PullForCommon) {
			pulledFor[f.For] = file // another definition won in the end, or the name was only a COMMON
		}
	}
	pull := func(by graph.FileID, symbol graph.SymbolID, section graph.SectionID, index int) {
		file := l.Symbols[symbol].File
		// A shared library mostly names those that it needs itself, and then --as-needed takes none for it.
		if file != none && by != none && l.Files[by].Kind == record.SharedFile && l.Files[file].Kind == record.SharedFile && l.Files[file].By != by {
			return
		}
		if file != none && file != by && l.wasPulled(file) {
			edges = append(edges, edge{l.fileNode(by), l.fileNode(file), symbol, section, int32(index)})
		}
		if other, ok := pulledFor[symbol]; ok && other != file {
			edges = append(edges, edge{l.fileNode(by), l.fileNode(other), symbol, section, int32(index)})
		}
	}
	for _, symbol := range l.Required {
		pull(none, symbol, none, none)
	}
	// A name pulls a member because it is in a file's symbol table. Each relocation that put it there is an edge.
	wantedBy, seenIn := make([]node, len(l.Symbols)), make([]node, len(l.Symbols))
	for file := range graph.FileID(len(l.Files)) {
		mentions, n := l.Files[file].Mentions, l.fileNode(file)
		for _, m := range mentions {
			if m.Role == graph.Uses || m.Role == graph.DefinesCommon && l.Symbols[m.Symbol].State != record.Common {
				wantedBy[m.Symbol] = n
			}
		}
		pullFrom := func(section graph.SectionID) {
			for i, r := range l.Sections[section].References {
				if r.Symbol != none && wantedBy[r.Symbol] == n {
					seenIn[r.Symbol] = n
					pull(file, r.Symbol, section, i)
				}
			}
		}
		for _, section := range l.sectionsOf().of(int32(file)) {
			pullFrom(graph.SectionID(section))
		}
		// The graph lacks a dropped copy of a COMDAT group, so the kept copy's relocations stand in for its own.
		for _, m := range mentions {
			if kept := l.Symbols[m.Symbol].Section; m.Role == graph.Repeats && kept != none && l.Sections[kept].Group != none {
				pullFrom(kept)
			}
		}
		for _, m := range mentions {
			if wantedBy[m.Symbol] == n && seenIn[m.Symbol] != n {
				pull(file, m.Symbol, none, none)
			}
		}
	}
	return edges
}

func (h *holds) appendSectionEdges(edges []edge) []edge {
	l := h.link
	hang := func(file graph.FileID, n node, symbol graph.SymbolID) {
		edges = append(edges, edge{l.fileNode(file), n, symbol, none, none})
		for _, other := range h.copies[n] {
			edges = append(edges, edge{l.fileNode(other), n, symbol, none, none})
		}
	}
	for _, root := range l.Roots {
		if t := l.targetThing(root.Target); l.Collected || l.thingAt(l.nodeOf(t)).Kind == Symbol {
			hang(l.FileOf(t), l.nodeOf(t), root.Symbol)
		}
	}
	if l.Collected {
		edges = l.appendTies(edges)
	}
	firstSymbol, keepers := node(1+len(l.Files)+len(l.Sections)), map[graph.FileID][]node{}
	for id := range graph.SectionID(len(l.Sections)) {
		s, from := &l.Sections[id], l.sectionNode(id)
		if s.File == none || !l.IsLive(id) {
			continue
		}
		if l.Collected && !l.IsLoaded(id) && !l.Inferred {
			for _, keeper := range l.keepersOfDebug(s.File, keepers) {
				edges = append(edges, edge{keeper, from, none, none, none})
			}
		} else if (s.Group == none || s.Group == id) && (!l.Collected || l.Inferred && !l.shortest().reaches(from)) {
			hang(s.File, from, none)
		}
		for i, r := range s.References {
			if to := l.targetNode(r.Target); to != from && (l.Collected || to >= firstSymbol) {
				edges = append(edges, edge{from, to, r.Symbol, id, int32(i)})
			}
		}
	}
	return edges
}

// keepersOfDebug lists the nodes that each keep a file's debug information under --gc-sections: its loaded sections.
// If the script keeps its .eh_frame, that one is enough. The lists are remembered in known.
func (l *Link) keepersOfDebug(file graph.FileID, known map[graph.FileID][]node) []node {
	if known[file] != nil {
		return known[file]
	}
	for _, id := range l.sectionsOf().of(int32(file)) {
		section := graph.SectionID(id)
		if !l.IsLoaded(section) || !l.IsLive(section) || strings.HasPrefix(l.Sections[id].Name, ".note.") {
			continue
		}
		if l.Sections[id].Name == ".eh_frame" {
			known[file] = nil
			break
		}
		known[file] = append(known[file], l.sectionNode(section))
	}
	if known[file] == nil {
		known[file] = []node{l.fileNode(file)}
	}
	return known[file]
}

// weigh gives each node its own bytes, and those that the linker's tables hold for it.
func (h *holds) weigh() {
	l := h.link
	h.weights = make([]graph.Bytes, h.nodes)
	charge := func(n node, b graph.Bytes) { h.weights[n] = Sum(h.weights[n], b) }
	for id := range graph.FileID(len(l.Files)) {
		charge(l.fileNode(id), graph.Bytes{File: uint64(l.Files[id].Tables)})
	}
	for id := range graph.SectionID(len(l.Sections)) {
		s := &l.Sections[id]
		charge(l.sectionNode(id), loaded(s.LoadedTables))
		// An FDE is charged to its function. What is left of .eh_frame is a CIE, which the next file would supply.
		if s.Name != ".eh_frame" || s.Fate != record.Edited {
			charge(l.sectionNode(id), l.bytesIn(id, s.Size))
		}
	}
	for id := range graph.SymbolID(len(l.Symbols)) {
		s := &l.Symbols[id]
		if isAbsolute := s.Section == none && s.File != none && s.State != record.Shared; isAbsolute {
			charge(l.fileNode(s.File), tablesOf(s))
		} else {
			charge(l.symbolNode(id), tablesOf(s))
		}
		if s.Section != none && l.Sections[s.Section].File == none { // a copy of a library's variable
			charge(l.symbolNode(id), l.bytesIn(s.Section, s.Size))
		}
	}
	h.shares = map[graph.SectionID][]graph.Share{}
	for _, share := range l.Shares {
		h.shares[share.Section] = append(h.shares[share.Section], share)
	}
	for _, list := range h.shares {
		slices.SortFunc(list, func(a, b graph.Share) int { return cmp.Compare(a.Offset, b.Offset) })
	}
}

func loaded(size uint32) graph.Bytes { return graph.Bytes{File: uint64(size), Memory: uint64(size)} }

func tablesOf(s *graph.Symbol) graph.Bytes {
	return Sum(loaded(s.LoadedTables), graph.Bytes{File: uint64(s.Tables)})
}

// bytesIn gives what some bytes of a section take in the file and in memory.
func (l *Link) bytesIn(section graph.SectionID, size uint64) (b graph.Bytes) {
	if l.Sections[section].Output == none {
		return b
	}
	o := &l.Outputs[l.Sections[section].Output]
	if o.Size.File > 0 && !o.Compressed {
		b.File = size
	}
	if o.Size.Memory > 0 {
		b.Memory = size
	}
	return b
}

// Sum adds two sizes.
func Sum(a, b graph.Bytes) graph.Bytes {
	return graph.Bytes{File: a.File + b.File, Memory: a.Memory + b.Memory}
}

// less subtracts, and stops at zero.
func less(a, b graph.Bytes) graph.Bytes {
	return graph.Bytes{File: a.File - min(a.File, b.File), Memory: a.Memory - min(a.Memory, b.Memory)}
}
