package questions

import (
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"glasslink/internal/differential/peers"
	"glasslink/internal/matrix"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

var otherLink = flag.String("link", "", "compare only the link that this response file makes in its own folder")

func TestWhyAgreesWithLLD(t *testing.T) {
	if !matrix.Whole && *otherLink == "" {
		t.Skip("it installs lld, so only make test-all runs it")
	}
	lld, _, err := peers.Install("../../../build/bench")
	if err != nil {
		t.Fatal(err)
	}
	if *otherLink != "" {
		dir, scratch := filepath.Dir(*otherLink), t.TempDir()
		saved := filepath.Join(scratch, "link.record")
		stream(t, dir, func(io.Reader) error { return nil },
			"env", "GLASSLINK_EXPLAIN="+saved, filepath.Join(string(ours), "ld"), "@"+*otherLink, "--gc-sections", "-o", filepath.Join(scratch, "output"))
		compareWithLLD(t, lld, dir, saved).log(t)
		return
	}
	var lock sync.Mutex
	total := tally{}
	t.Cleanup(func() {
		total.log(t)
		if !strings.Contains(flag.Lookup("test.run").Value.String(), "/") {
			total.checkShares(t)
		}
	})
	for _, p := range programs(t, "lld") {
		for _, c := range p.cases(t) {
			t.Run(c.Name, func(t *testing.T) {
				t.Parallel()
				dir := build(t, c)
				records, _ := filepath.Glob(filepath.Join(dir, "link*.record"))
				for _, saved := range records {
					counts := compareWithLLD(t, lld, dir, saved)
					if counts[bothLive] == 0 || counts[sameSteps] == 0 || counts[noLonger] == 0 {
						t.Errorf("%s has too little to compare: %v", saved, counts)
					}
					lock.Lock()
					for name, n := range counts {
						total[name] += n
					}
					lock.Unlock()
				}
			})
		}
	}
}

// A tally counts the outcomes of comparisons.
type tally map[string]int

const (
	samePull  = "members: the same symbol and referrer"
	bothLive  = "symbols: live in both"
	bothDead  = "symbols: dead in both"
	sameSteps = "steps: an edge of ours"
	noLonger  = "chains: ours is no longer"

	// These are the tolerated differences. The manual has the reason for each.
	searchOrder    = "members: search-order"
	weakReferrer   = "members: weak-referrer"
	firstOffer     = "members: first-offer"
	symbolOfOffer  = "symbols: first-offer"
	symbolOfCopy   = "symbols: kept-copy"
	weakImport     = "symbols: weak-import"
	unwindingRoot  = "symbols: unwinding-root"
	stepOfOffer    = "steps: first-offer"
	stepOfCopy     = "steps: kept-copy"
	chainOfCopy    = "chains: kept-copy"
	chainUnwinding = "chains: unwinding-root"
)

func (counts tally) log(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%8d %s", counts[name], name)
	}
}

// checkShares fails if the tolerated differences leave too little that is really compared.
func (counts tally) checkShares(t *testing.T) {
	for _, floor := range []struct {
		percent int
		agreed  []string
	}{
		{75, []string{samePull}}, {97, []string{samePull, searchOrder}}, {99, []string{bothLive, bothDead}}, {99, []string{sameSteps}}, {99, []string{noLonger}},
	} {
		subject, _, _ := strings.Cut(floor.agreed[0], ":")
		agreed, all := 0, 0
		for name, n := range counts {
			if strings.HasPrefix(name, subject) {
				all += n
			}
			if slices.Contains(floor.agreed, name) {
				agreed += n
			}
		}
		if agreed == 0 || 100*agreed < floor.percent*all {
			t.Errorf("%q: %d of %d, which is below %d%%", floor.agreed, agreed, all, floor.percent)
		}
	}
}

// whyAnswer is the part of an answer of "glasslink why" that is compared.
type whyAnswer struct {
	thing
	Verdict string
	Users   []struct{}
	Chain   *struct{ References []struct{} }
	Pulls   []struct {
		File, By string
		For      thing
	}
}

// A comparison sets what "glasslink why" says beside what lld says. Only the edges are read from the record itself,
// since the command shows one chain and lld may have taken another.
type comparison struct {
	*testing.T
	*graph.Graph
	lld    *lldAnswers
	counts tally

	pulls    map[string]extraction // by member
	symbols  map[item]whyAnswer
	sections map[item][]whyAnswer

	files   map[string]*graph.File
	globals map[string]graph.SymbolID
	places  map[item][]graph.SectionID // where a symbol is, or the sections of a name

	inOneLink     map[string]bool // by member
	inDroppedCopy map[item]bool
}

func compareWithLLD(t *testing.T, lld, dir, saved string) tally {
	data, err := os.ReadFile(saved)
	if err != nil {
		t.Fatal(err)
	}
	g, err := graph.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	c := &comparison{T: t, Graph: g, counts: tally{}, inOneLink: map[string]bool{}, inDroppedCopy: map[item]bool{}}
	c.lld = askLLD(t, lld, dir, g.Args, allBut(abortsLLD))
	c.askWhy(dir, saved, c.globsForAll())
	c.indexGraph()
	c.compareExtractions()
	c.findDroppedCopies()
	c.compareSteps()
	c.compareLiveness()
	return c.counts
}

func (c *comparison) fault(format string, args ...any) {
	const mostShown = 8
	subject, _, _ := strings.Cut(format, ":")
	c.counts[subject+": FAULT"]++
	if c.counts[subject+": FAULT"] <= mostShown {
		c.Errorf("%.1500s", fmt.Sprintf(format, args...))
	}
}

// globsForAll gives globs that together match every name. The test holds all the answers to one in memory, so a large
// link is asked in parts, by the last letter. Only a glob with a dot matches sections.
func (c *comparison) globsForAll() (globs []string) {
	if len(c.Symbols) < 100_000 {
		return []string{"*", ".*"}
	}
	for _, last := range []string{"[a-f]", "[g-s]", "[t-z]", "[A-Z]", "_", "[^a-zA-Z_]"} {
		globs = append(globs, "_Z*"+last, ".*"+last)
	}
	return append(globs, "[^_.]*", "_[^Z]*")
}

func (c *comparison) askWhy(dir, saved string, names []string) {
	c.pulls, c.symbols, c.sections = map[string]extraction{}, map[item]whyAnswer{}, map[item][]whyAnswer{}
	for _, name := range names {
		for _, a := range askCommand[struct{ Answers []whyAnswer }](c.T, dir, "why", saved, name).Answers {
			key := item{a.File, a.Name}
			switch {
			case a.Kind == "member" && a.Verdict != "not-pulled":
				last := a.Pulls[len(a.Pulls)-1]
				c.pulls[a.Name] = extraction{last.File, last.For.Name, last.By}
			case a.Kind == "symbol" && a.File != "" && (a.Section != "" || a.Verdict == "imported" || len(a.Users) > 0):
				c.symbols[key] = a
			case a.Kind == "section":
				c.sections[key] = append(c.sections[key], a)
			}
		}
	}
}

func (c *comparison) indexGraph() {
	c.files, c.globals, c.places = map[string]*graph.File{}, map[string]graph.SymbolID{}, map[item][]graph.SectionID{}
	for i := range c.Files {
		if f := &c.Files[i]; c.files[f.Name] == nil || f.Included {
			c.files[f.Name] = f
		}
	}
	for i, s := range c.Symbols {
		if !s.Local {
			c.globals[s.Name] = graph.SymbolID(i)
		}
		if s.File != graph.None && s.Section != graph.None {
			key := item{c.Files[s.File].Name, s.Name}
			c.places[key] = append(c.places[key], s.Section)
		}
	}
	for i, s := range c.Sections {
		if s.File != graph.None {
			key := item{c.Files[s.File].Name, s.Name}
			c.places[key] = append(c.places[key], graph.SectionID(i))
		}
	}
}

// mentions tells whether a file has a name in one of some roles.
func (c *comparison) mentions(file, name string, roles ...graph.Role) bool {
	id, isKnown := c.globals[name]
	if file == "" {
		return isKnown && slices.Contains(c.Required, id)
	}
	return isKnown && c.files[file] != nil && slices.ContainsFunc(c.files[file].Mentions, func(m graph.Mention) bool {
		return m.Symbol == id && slices.Contains(roles, m.Role)
	})
}

var defining = []graph.Role{graph.Defines, graph.DefinesWeakly, graph.DefinesCommon, graph.Repeats}

func (c *comparison) compareExtractions() {
	theirs := map[string]extraction{}
	for _, e := range c.lld.extractions {
		theirs[e.member] = e
		_, isPulled := c.pulls[e.member]
		c.inOneLink[e.member] = !isPulled
	}
	for member := range c.pulls {
		c.inOneLink[member] = theirs[member] == extraction{}
	}
	for _, e := range c.lld.extractions {
		isTrueForUs := !c.inOneLink[e.member] && c.mentions(e.member, e.symbol, defining...)
		switch {
		case c.pulls[e.member] == e:
			c.counts[samePull]++
		case isTrueForUs && c.mentions(e.by, e.symbol, graph.Uses):
			c.counts[searchOrder]++
		case isTrueForUs && c.mentions(e.by, e.symbol, graph.UsesWeakly):
			c.counts[weakReferrer]++
		case c.inOneLink[e.by] || c.inOneLink[e.member] && c.mentions(e.member, e.symbol, graph.Offers) && c.supplierOf(e.symbol) != "":
			c.counts[firstOffer]++
		default:
			c.fault("members: lld has %+v, and we have %+v", e, c.pulls[e.member])
		}
	}
	for member, pull := range c.pulls {
		offersItToo := func(e extraction) bool { return c.mentions(e.member, pull.symbol, append(defining, graph.Offers)...) }
		switch {
		case !c.inOneLink[member]:
		case c.inOneLink[pull.by] || slices.ContainsFunc(c.lld.extractions, offersItToo):
			c.counts[firstOffer]++
		default:
			c.fault("members: only we have %+v", pull)
		}
	}
}

// supplierOf names the file whose definition of a name won in our link, or gives "".
func (c *comparison) supplierOf(name string) string {
	if id, isKnown := c.globals[name]; isKnown && c.Symbols[id].File != graph.None {
		return c.Files[c.Symbols[id].File].Name
	}
	return ""
}

// ourCopy gives the copy that we kept of a symbol that lld has from another file.
func (c *comparison) ourCopy(it item) item {
	if c.places[it] == nil && c.mentions(it.file, it.name, graph.Repeats, graph.DefinesWeakly) {
		return item{c.supplierOf(it.name), it.name}
	}
	return it
}

// findDroppedCopies notes the sections and the local symbols that lld has in a COMDAT group that we took from another file.
func (c *comparison) findDroppedCopies() {
	for _, s := range c.lld.steps {
		c.inDroppedCopy[s.from] = c.ourCopy(s.from) != s.from
	}
	for isGrowing := true; isGrowing; {
		isGrowing = false
		for _, s := range c.lld.steps {
			isInside := s.how != referencedBy || c.places[s.to] == nil && c.ourCopy(s.to) == s.to && s.to.file == s.from.file
			if isInside && !c.inDroppedCopy[s.to] && (c.inDroppedCopy[s.from] || c.ourCopy(s.to) != s.to) {
				c.inDroppedCopy[s.to], isGrowing = true, true
			}
		}
	}
}

// isLabel is true of the assembler's own names, such as .LC0 for a string. For us, a reference to one leads to its section.
func isLabel(it item) bool { return strings.HasPrefix(it.name, ".L") }

func (c *comparison) node(id graph.SectionID) graph.SectionID {
	if group := c.Sections[id].Group; group != graph.None {
		return group
	}
	return id
}

// leadsTo tells whether an edge ends at an item, and how many references that takes.
func (c *comparison) leadsTo(target graph.Target, to item) (references int) {
	section := target.Section
	if target.Symbol != graph.None {
		s := &c.Symbols[target.Symbol]
		section = s.Section
		if !s.Local && s.Name == to.name {
			return 1
		}
	}
	if slices.Contains(c.places[to], section) || isLabel(to) && target.Symbol == graph.None {
		return 1
	}
	for _, tie := range c.Ties { // lld goes past __start_X, straight to the sections
		if tie.From == target.Symbol && slices.Contains(c.places[to], tie.Section) {
			return 2
		}
	}
	return 0
}

// lengthOf gives the number of our references that a step of lld's stands for, or false if we have no such edge.
func (c *comparison) lengthOf(s step) (references int, ok bool) {
	from := c.places[s.from]
	if s.from.name == ".eh_frame" { // for us, its references are those of the functions that it describes
		from = nil
		for id := range graph.SectionID(len(c.Sections)) {
			if file := c.Sections[id].File; file != graph.None && c.Files[file].Name == s.from.file {
				from = append(from, id)
			}
		}
	}
	for _, id := range from {
		if slices.ContainsFunc(c.places[s.to], func(to graph.SectionID) bool { return c.node(to) == c.node(id) }) {
			if s.how == referencedBy {
				return 1, true
			}
			return 0, true
		}
		for _, r := range c.Sections[id].References {
			if n := c.leadsTo(r.Target, s.to); n > 0 && s.how != inLiveSection && s.how != containedSymbol {
				return n, true
			}
		}
	}
	return 0, false
}

func (c *comparison) compareSteps() {
	for _, s := range c.lld.steps {
		references, ok := c.lengthOf(*s)
		s.references = references
		switch {
		case ok:
			c.counts[sameSteps]++
		case s.how != referencedBy && (isLabel(s.from) || isLabel(s.to)): // it only says where the label is
		case c.inOneLink[s.from.file] || c.inOneLink[s.to.file]:
			c.counts[stepOfOffer]++
		case c.inDroppedCopy[s.from] || c.inDroppedCopy[s.to]:
			c.counts[stepOfCopy]++
		default:
			c.fault("steps: %v is %s %v, and we have no such edge", s.to, s.how, s.from)
		}
	}
}

func (c *comparison) compareLiveness() {
	live := map[item]liveness{}
	for symbol, theirs := range c.lld.live {
		_, isKnown := c.symbols[c.ourCopy(symbol)]
		switch {
		case isKnown:
			live[c.ourCopy(symbol)] = theirs
		case isLabel(symbol):
		case c.inOneLink[symbol.file]:
			c.counts[symbolOfOffer]++
		case c.inDroppedCopy[symbol]:
			c.counts[symbolOfCopy]++
		default:
			c.fault("symbols: only lld knows %v: %v", symbol, theirs)
		}
	}
	for symbol, a := range c.symbols {
		theirs, isLive := live[symbol]
		switch isPresent := a.Verdict == "present" || a.Verdict == "imported"; {
		case strings.HasPrefix(symbol.name, abortsLLD):
		case isLive && isPresent:
			c.counts[bothLive]++
			c.compareChains(a, theirs)
		case !isLive && !isPresent:
			c.counts[bothDead]++
		case isLive && theirs.reason == unwindingRecords:
			c.counts[unwindingRoot]++
		case a.Verdict == "imported" && !c.isUsedStrongly(symbol.name):
			c.counts[weakImport]++
		case c.inOneLink[symbol.file]:
			c.counts[symbolOfOffer]++
		default:
			c.fault("symbols: %v in %s is %s, and lld says: %v", symbol, a.Section, a.Verdict, theirs)
		}
	}
}

func (c *comparison) isUsedStrongly(name string) bool {
	return slices.ContainsFunc(c.Files, func(f graph.File) bool { return f.Kind != record.SharedFile && c.mentions(f.Name, name, graph.Uses) })
}

func (c *comparison) compareChains(a whyAnswer, theirs liveness) {
	length := 0
	for _, s := range theirs.steps {
		length += s.references
	}
	// To a symbol, we prefer a chain that names it. Where lld's only reaches its section, so must the one of ours that is compared.
	candidates := []whyAnswer{a}
	if len(theirs.steps) > 0 && theirs.steps[0].how == inLiveSection {
		candidates = append(candidates, c.sections[item{a.File, a.Section}]...)
	}
	switch {
	case slices.ContainsFunc(candidates, func(a whyAnswer) bool { return a.Chain != nil && len(a.Chain.References) <= length }):
		c.counts[noLonger]++
	case theirs.reason == unwindingRecords && a.Chain != nil:
		c.counts[chainUnwinding]++
	case a.Chain != nil && slices.ContainsFunc(theirs.steps, func(s *step) bool { return c.inDroppedCopy[s.from] }):
		c.counts[chainOfCopy]++
	default:
		c.fault("chains: to %v, ours is %v, and lld's has %d references: %v", a.thing, a.Chain, length, theirs)
	}
}
