package questions

import (
	"debug/elf"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"glasslink/internal/ask"
	"glasslink/internal/matrix"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// A model is a program small enough to be linked again, naively, for each thing that might be removed. Its first
// file is an object, and the others are members of archives that are searched until nothing changes.
type model struct {
	collects  bool
	archiveOf []int // by file
	functions []function
}

// A function has a section of its own. The first is the entry point.
type function struct {
	file          int
	size          uint64
	isConstructor bool
	calls         []int
}

const numArchives = 2

func randomModel(seed uint64) model {
	random := rand.New(rand.NewPCG(seed, 0))
	m := model{collects: seed%2 == 0, archiveOf: make([]int, 3+random.IntN(8))}
	for file := range m.archiveOf {
		m.archiveOf[file] = random.IntN(numArchives)
		for range 1 + random.IntN(3) {
			m.functions = append(m.functions, function{file: file, size: 1 + random.Uint64N(1000), isConstructor: random.IntN(10) == 0})
		}
	}
	for i := range m.functions {
		calls := random.Perm(len(m.functions))[:random.IntN(3)+max(0, 1-i)]
		m.functions[i].calls = slices.DeleteFunc(calls, func(callee int) bool { return callee == i })
	}
	return m
}

// isWeak tells whether a file declares a function weak. That holds for all of its calls.
func (m model) isWeak(file, callee int) bool {
	return m.functions[callee].file != file && (7*file+callee)%5 == 0
}

// An edit says which functions and which calls have been deleted from the sources.
type edit struct {
	files, functions []int
	call             [2]int
}

// A linked model says which files and functions are in the output.
type linked struct {
	pulledFor, pulledBy map[int]int // by file
	isLive              map[int]bool
	size                uint64
}

func (m model) link(e edit) linked {
	l := linked{map[int]int{0: graph.None}, map[int]int{}, map[int]bool{}, 0}
	exists := func(i int) bool {
		return !slices.Contains(e.functions, i) && !slices.Contains(e.files, m.functions[i].file)
	}
	isIn := func(i int) bool { _, isPulled := l.pulledFor[m.functions[i].file]; return isPulled && exists(i) }
	for range m.functions { // enough rounds for nothing more to change
		for i, f := range m.functions {
			if isIn(i) && (!m.collects || i == 0 || f.isConstructor) {
				l.isLive[i] = true
			}
			for _, callee := range f.calls {
				if !isIn(i) || !exists(callee) || e.call == [2]int{i, callee} {
					continue
				}
				if file := m.functions[callee].file; !isIn(callee) && !m.isWeak(f.file, callee) {
					l.pulledFor[file], l.pulledBy[file] = callee, f.file
				}
				if l.isLive[i] && isIn(callee) {
					l.isLive[callee] = true
				}
			}
		}
	}
	for i := range l.isLive {
		l.size += m.functions[i].size
	}
	return l
}

// graph describes a link as the linker would. Function N is symbol N, and the archives follow the other files.
func (m model) graph(l linked) *graph.Graph {
	size := graph.Bytes{File: l.size, Memory: l.size}
	g := &graph.Graph{Reached: record.Completed, Collected: m.collects, Size: size, Outputs: []graph.Output{{Name: ".text", Size: size}}}
	for file, archive := range m.archiveOf {
		f := graph.File{Kind: record.MemberFile, Path: "lib.a", Parent: graph.FileID(len(m.archiveOf) + archive), For: graph.None, By: graph.None}
		if wanted, isPulled := l.pulledFor[file]; file == 0 {
			f.Kind, f.Parent, f.Included, f.Action = record.ObjectFile, graph.None, true, record.AddObject
		} else if isPulled {
			f.Included, f.Action, f.For, f.By = true, record.PullMember, graph.SymbolID(wanted), graph.FileID(l.pulledBy[file])
		}
		g.Files = append(g.Files, f)
	}
	for range numArchives {
		g.Files = append(g.Files, graph.File{Kind: record.ArchiveFile, Path: "lib.a", Parent: graph.None, For: graph.None, By: graph.None})
	}
	for i, f := range m.functions {
		file, target := &g.Files[f.file], graph.Target{Symbol: graph.SymbolID(i), Section: graph.None}
		g.Symbols = append(g.Symbols, graph.Symbol{Name: fmt.Sprint("f", i), File: graph.None, Section: graph.None})
		if !file.Included {
			continue
		}
		s := &g.Symbols[i]
		s.State, s.File, s.Section, s.Size = record.Strong, graph.FileID(f.file), graph.SectionID(len(g.Sections)), f.size
		section := graph.Section{Name: ".text", File: s.File, Flags: elf.SHF_ALLOC, Fate: record.Copied, Group: graph.None, Size: f.size}
		if !l.isLive[i] {
			section.Fate, section.Output = record.Unused, graph.None
		}
		for _, callee := range f.calls {
			section.References = append(section.References, graph.Reference{Target: graph.Target{Symbol: graph.SymbolID(callee), Section: graph.None}})
			if m.functions[callee].file != f.file {
				role := map[bool]graph.Role{false: graph.Uses, true: graph.UsesWeakly}[m.isWeak(f.file, callee)]
				file.Mentions = append(file.Mentions, graph.Mention{Symbol: graph.SymbolID(callee), Role: role})
			}
		}
		g.Sections = append(g.Sections, section)
		if i == 0 {
			g.Roots = append(g.Roots, graph.Root{Target: target, Reason: graph.Entry})
		} else if f.isConstructor {
			g.Roots = append(g.Roots, graph.Root{Target: graph.Target{Symbol: graph.None, Section: s.Section}, Reason: graph.Kept})
		}
	}
	return g
}

func TestLossesAgreeWithLinkingAgain(t *testing.T) {
	var losses, blames int
	for seed := range matrix.Size[uint64](200, 5000) {
		m := randomModel(seed)
		before := m.link(edit{})
		l := ask.New(m.graph(before))
		edits := map[ask.Thing]edit{}
		for file := 1; file < len(m.archiveOf); file++ {
			archive := ask.OfFile(l.Files[file].Parent)
			edits[ask.OfFile(graph.FileID(file))], edits[archive] = edit{files: []int{file}}, edit{files: append(edits[archive].files, file)}
		}
		for i := range before.isLive {
			edits[ask.OfSymbol(graph.SymbolID(i))] = edit{functions: []int{i}}
		}
		for thing, e := range edits {
			loss, after := l.LossOf(thing), m.link(e)
			if want := before.size - after.size; loss.Bytes.File != want || loss.Files != len(before.pulledFor)-len(after.pulledFor) {
				t.Fatalf("seed %d: without %+v, %d bytes go and these files stay: %v; got %+v\n%+v", seed, thing, want, after.pulledFor, loss, m)
			}
			if fault := m.checkBlame(before, e, loss.Blame); fault != "" {
				t.Fatalf("seed %d: %+v: %s\n%+v", seed, thing, fault, m)
			}
			losses++
			if loss.Blame != nil {
				blames++
			}
		}
	}
	t.Logf("%d losses, %d of them with a blame", losses, blames)
	if blames < losses/10 || blames > losses*9/10 {
		t.Errorf("%d of %d things have a blame: the models should have many of both kinds", blames, losses)
	}
}

// checkBlame deletes each call in turn. A blame must be one that takes out all that an edit deletes, and
// there must be a blame if any call does.
func (m model) checkBlame(before linked, e edit, blame *ask.Blame) (fault string) {
	hasAny := func(l linked) bool {
		for i := range l.isLive {
			if slices.Contains(e.functions, i) || slices.Contains(e.files, m.functions[i].file) {
				return true
			}
		}
		return false
	}
	if blame != nil {
		after := m.link(edit{call: [2]int{int(blame.From.ID), int(blame.To.ID)}})
		if hasAny(after) || blame.Bytes.File != before.size-after.size {
			return fmt.Sprintf("%+v is blamed, but without it %d bytes go and these stay: %v", blame, before.size-after.size, after.isLive)
		}
		return ""
	}
	for i, f := range m.functions {
		for _, callee := range f.calls {
			if hasAny(before) && !hasAny(m.link(edit{call: [2]int{i, callee}})) {
				return fmt.Sprintf("nothing is blamed, but it goes with the call from f%d to f%d", i, callee)
			}
		}
	}
	return ""
}
