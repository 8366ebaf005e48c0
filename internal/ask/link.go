// Package ask answers three questions about a link from its graph: why something is in it, what makes it as
// large as it is, and what changed since another. It gives data, which package view/answer puts into words.
//
// Start with why.go and size.go. Both walk a network (network.go): chains.go for the shortest chain of
// references, and loss.go for what would go if something went. diff.go matches the things of two links (pair.go), and
// finds what caused each difference (causes.go).
package ask

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"
	"sync"

	"glasslink/internal/toolchain"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

const none = graph.None

// A Link is a graph, with the indexes that questions need. Each is made when it is first used.
// It serves one goroutine.
type Link struct {
	*graph.Graph
	// Inferred says that the graph was pieced together from JSON that has none, so that roots and edges may be missing.
	// There is then no Loss, and nothing is called dead.
	Inferred bool

	fileNames      func() []string
	ownFiles       func() []bool
	symbolsIn      func() lists // by section, in the order of their offsets
	sectionsOf     func() lists // by file
	membersOf      func() lists // by archive
	mentions       func() mentionIndex
	references     func() *network
	shortest       func() *tree
	holds          func() *holds
	splitFunctions func() map[Thing][]Thing
	lines          map[graph.FileID]lineTable
}

// New prepares to answer from a graph.
func New(g *graph.Graph) *Link {
	l := &Link{Graph: g, lines: map[graph.FileID]lineTable{}}
	l.fileNames, l.ownFiles, l.symbolsIn = sync.OnceValue(l.nameFiles), sync.OnceValue(l.findOwnFiles), sync.OnceValue(l.sortSymbols)
	l.sectionsOf = sync.OnceValue(func() lists {
		return group(len(g.Files), len(g.Sections), func(i int) int32 { return int32(g.Sections[i].File) })
	})
	l.membersOf = sync.OnceValue(func() lists {
		return group(len(g.Files), len(g.Files), func(i int) int32 {
			if g.Files[i].Kind != record.MemberFile {
				return none
			}
			return int32(g.Files[i].Parent)
		})
	})
	l.mentions, l.references, l.holds = sync.OnceValue(l.indexMentions), sync.OnceValue(l.connectReferences), sync.OnceValue(l.connectHolds)
	l.shortest = sync.OnceValue(func() *tree { return l.references().search(nil) })
	l.splitFunctions = sync.OnceValue(l.findSplitFunctions)
	return l
}

// Kind is the sort of a Thing.
type Kind string

const (
	Symbol  Kind = "symbol"
	Section Kind = "section" // an input section, or one that the linker made
	File    Kind = "file"
	Output  Kind = "output-section"
)

// A Thing is what a question can be about. The zero Thing is nothing.
type Thing struct {
	Kind Kind
	ID   int32 // an index in the graph's Symbols, Sections, Files or Outputs
}

// OfSymbol, OfSection and OfFile make a Thing of an ID, and nothing of None.
func OfSymbol(id graph.SymbolID) Thing   { return thing(Symbol, int32(id)) }
func OfSection(id graph.SectionID) Thing { return thing(Section, int32(id)) }
func OfFile(id graph.FileID) Thing       { return thing(File, int32(id)) }

func thing(kind Kind, id int32) Thing {
	if id == none {
		return Thing{}
	}
	return Thing{kind, id}
}

// FileOf gives the file that a thing is, or is in. It is None for what the linker made, and for an undefined name.
func (l *Link) FileOf(t Thing) graph.FileID {
	switch t.Kind {
	case Symbol:
		return l.Symbols[t.ID].File
	case Section:
		return l.Sections[t.ID].File
	case File:
		return graph.FileID(t.ID)
	}
	return none
}

// SectionOf gives the section that a thing is, or is in, or None.
func (l *Link) SectionOf(t Thing) graph.SectionID {
	switch t.Kind {
	case Symbol:
		return l.Symbols[t.ID].Section
	case Section:
		return graph.SectionID(t.ID)
	}
	return none
}

// LibraryOf gives a member's archive, and any other file itself.
func (l *Link) LibraryOf(file graph.FileID) graph.FileID {
	if file != none && l.Files[file].Kind == record.MemberFile {
		return l.Files[file].Parent
	}
	return file
}

// IsOwn tells whether a file is the user's, and not start-up code or a system library.
func (l *Link) IsOwn(file graph.FileID) bool { return file != none && l.ownFiles()[file] }

func (l *Link) findOwnFiles() []bool {
	own, byPath := make([]bool, len(l.Files)), map[string]bool{}
	for i := range l.Files {
		path := l.Files[i].Path
		if _, known := byPath[path]; !known {
			byPath[path] = !toolchain.IsRuntime(path)
		}
		own[i] = byPath[path]
	}
	return own
}

// IsIndirect tells whether a shared library was read only because another needs it.
func (l *Link) IsIndirect(file graph.FileID) bool {
	f := &l.Files[file]
	return f.Action == record.AddIndirect || f.Action == record.DropShared && f.By != none
}

// objectsOf lists the objects in the link that a file stands for: itself, or an archive's pulled members.
func (l *Link) objectsOf(file graph.FileID) (objects []graph.FileID) {
	if l.Files[file].Included {
		objects = append(objects, file)
	}
	for _, member := range l.membersOf().of(int32(file)) {
		if l.Files[member].Included {
			objects = append(objects, graph.FileID(member))
		}
	}
	return objects
}

// IsLive tells whether a section is in the output, or would have been if the link had not failed.
func (l *Link) IsLive(id graph.SectionID) bool {
	switch l.Sections[id].Fate {
	case record.Unused, record.Discarded, record.Stripped, record.Consumed:
		return false
	}
	return true
}

// HasSizes tells whether the link got as far as laying out its output, which one that then failed may have.
func (l *Link) HasSizes() bool {
	return l.Reached == record.Completed || l.Reached == record.Placed && !l.Inferred
}

// IsLoaded tells whether a section takes memory when the program runs.
func (l *Link) IsLoaded(id graph.SectionID) bool { return l.Sections[id].Flags&elf.SHF_ALLOC != 0 }

// HasContent tells whether a file, or any member pulled from it, has code or data.
func (l *Link) HasContent(file graph.FileID) bool {
	return slices.ContainsFunc(l.objectsOf(file), func(object graph.FileID) bool {
		return slices.ContainsFunc(l.sectionsOf().of(int32(object)), func(id int32) bool { return l.isContent(graph.SectionID(id)) })
	})
}

// isContent is true of code and data, and not of what describes them: debug information, notes and .eh_frame.
func (l *Link) isContent(id graph.SectionID) bool {
	s := &l.Sections[id]
	return l.IsLoaded(id) && s.Size > 0 && s.Name != ".eh_frame" && !strings.HasPrefix(s.Name, ".note.")
}

func (l *Link) sortSymbols() lists {
	bySection := group(len(l.Sections), len(l.Symbols), func(i int) int32 { return int32(l.Symbols[i].Section) })
	for section := range l.Sections {
		// Of aliases, the first is the one to show: the largest, then a global one, then the plainest.
		slices.SortStableFunc(bySection.of(int32(section)), func(a, b int32) int {
			x, y := &l.Symbols[a], &l.Symbols[b]
			if x.Offset != y.Offset {
				return cmp.Compare(x.Offset, y.Offset)
			}
			return cmp.Or(cmp.Compare(y.Size, x.Size), falseFirst(x.Local, y.Local), cmp.Compare(len(x.Name), len(y.Name)))
		})
	}
	return bySection
}

// HolderAt gives the function or variable that covers an offset of a section, or else the section.
func (l *Link) HolderAt(section graph.SectionID, offset uint64) Thing {
	symbols := l.symbolsIn().of(int32(section))
	end, _ := slices.BinarySearchFunc(symbols, offset+1, func(id int32, at uint64) int { return cmp.Compare(l.Symbols[id].Offset, at) })
	found := OfSection(section)
	for i := end - 1; i >= 0; i-- {
		s := &l.Symbols[symbols[i]]
		if s.Size > 0 && offset-s.Offset >= s.Size || found.Kind == Symbol && l.Symbols[found.ID].Size > 0 && s.Offset != l.Symbols[found.ID].Offset {
			break
		}
		// A label with no size, as in assembly, reaches to the next. It gives way to a function around it.
		if found.Kind != Symbol || s.Size > 0 {
			found = Thing{Symbol, symbols[i]}
		}
	}
	return found
}

// SoleSymbol gives the one function or variable that a section holds, or else the section.
func (l *Link) SoleSymbol(section graph.SectionID) Thing {
	symbols := l.symbolsIn().of(int32(section))
	if len(symbols) == 0 || l.Sections[section].Fate == record.Merged || l.Symbols[symbols[0]].Size < l.Sections[section].Size {
		return OfSection(section)
	}
	return Thing{Symbol, symbols[0]}
}

// A Mention is what one file does with a name.
type Mention struct {
	File graph.FileID
	Role graph.Role
}

type mentionIndex struct {
	all      []Mention
	bySymbol lists
}

func (l *Link) indexMentions() (index mentionIndex) {
	var symbols []graph.SymbolID
	for i := range l.Files {
		for _, m := range l.Files[i].Mentions {
			index.all, symbols = append(index.all, Mention{graph.FileID(i), m.Role}), append(symbols, m.Symbol)
		}
	}
	index.bySymbol = group(len(l.Symbols), len(symbols), func(i int) int32 { return int32(symbols[i]) })
	return index
}

// Mentions lists the files that have any of some roles for a name, in the order of the scan.
func (l *Link) Mentions(symbol graph.SymbolID, roles ...graph.Role) (found []Mention) {
	index := l.mentions()
	for _, i := range index.bySymbol.of(int32(symbol)) {
		if slices.Contains(roles, index.all[i].Role) {
			found = append(found, index.all[i])
		}
	}
	slices.SortStableFunc(found, func(a, b Mention) int { return cmp.Compare(l.stepOf(a.File), l.stepOf(b.File)) })
	return found
}

// stepOf gives when the scan took a file or, for a member that it never took, when it last left the archive.
func (l *Link) stepOf(file graph.FileID) int32 {
	if !l.Files[file].Included {
		file = l.LibraryOf(file)
	}
	return l.Files[file].Step
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
