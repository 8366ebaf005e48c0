package ask

import (
	"cmp"
	"slices"
	"sync"

	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// A Delta is a change of size, in the file and in memory.
type Delta struct{ File, Memory int64 }

// Between gives the change from one size to another.
func Between(before, after graph.Bytes) Delta {
	return Delta{int64(after.File - before.File), int64(after.Memory - before.Memory)}
}

// Plus adds two changes.
func (d Delta) Plus(e Delta) Delta { return Delta{d.File + e.File, d.Memory + e.Memory} }

func largerFirst(a, b Delta) int {
	size := func(d Delta) int64 { return max(d.File, -d.File, d.Memory, -d.Memory) }
	return cmp.Compare(size(b), size(a))
}

// A Comparison is what changed from one link to another. Each of its lists has the largest change first.
// If a link failed, it has no sizes and no Causes. If one stopped among its inputs, it has only the flags.
type Comparison struct {
	Old, New *Link
	// OldFlags and NewFlags are those that only the one link was given.
	OldFlags, NewFlags []string

	Total Delta
	// Causes and Rest add up to Total. Rest is mostly what both links have, but in different sizes.
	Causes []ChangeCause
	Rest   Delta

	// Objects has the objects and members, and Symbols the functions and variables, with one for each set of aliases.
	Objects, Libraries, Symbols []Change
	// Exports has the names that came into .dynsym or left it, and Upgrades the archives whose names have another version. Neither has sizes.
	Exports, Upgrades []Change
	Handovers         []Handover
	// Copies counts the definitions in COMDAT groups that another file now supplies, which changes nothing.
	Copies int
	// Undefined has the names that nothing defines in a New link that failed, if that was not so in Old.
	Undefined []Thing

	before, after *side
}

// A Change is a thing that came, went, grew or shrank.
type Change struct {
	Old, New         Thing // nothing, if it is not in that link's output
	OldSize, NewSize uint64
}

// A Trend says which of those it was.
type Trend string

const (
	Came   Trend = "came"
	Went   Trend = "went"
	Grew   Trend = "grew"
	Shrank Trend = "shrank"
)

// Trends lists them all.
var Trends = []Trend{Came, Went, Grew, Shrank}

func (c Change) Trend() Trend {
	switch {
	case c.Old.Kind == "":
		return Came
	case c.New.Kind == "":
		return Went
	case c.NewSize > c.OldSize:
		return Grew
	}
	return Shrank
}

// Growth is negative for what went or shrank.
func (c Change) Growth() int64 { return int64(c.NewSize - c.OldSize) }

// Compare finds what changed. Things are matched as a person would match them: see pair.go.
func Compare(older, newer *Link) *Comparison {
	c := &Comparison{Old: older, New: newer}
	if older == newer { // each link is worked on by a goroutine of its own
		older = New(older.Graph)
		older.Inferred = newer.Inferred
	}
	c.OldFlags, c.NewFlags = flagsOnlyIn(older.Args, newer.Args), flagsOnlyIn(newer.Args, older.Args)
	if !c.HasFiles() {
		return c
	}
	var work sync.WaitGroup
	if c.HasSizes() {
		work.Go(func() { older.holds(); newer.holds() })
	}
	c.before, c.after = pairUp(older, newer)
	work.Wait()

	c.Objects = c.changes((*side).objects, (*side).isIncluded)
	c.Libraries = c.changes((*side).libraries, (*side).isIncluded)
	c.Upgrades = c.after.upgrades()
	c.findHandovers()
	if !c.HasSizes() {
		c.Undefined = c.after.newlyUndefined()
		return c
	}
	c.Symbols = c.changes((*side).definitions, (*side).hasBytes)
	if !older.Inferred && !newer.Inferred {
		for _, t := range c.after.ownExports() {
			c.Exports = append(c.Exports, Change{New: t})
		}
		for _, t := range c.before.ownExports() {
			c.Exports = append(c.Exports, Change{Old: t})
		}
	}
	c.Total = Between(older.Graph.Size, newer.Graph.Size)
	c.Causes = slices.Concat(c.after.causes(Came), c.before.causes(Went))
	slices.SortStableFunc(c.Causes, func(a, b ChangeCause) int { return largerFirst(a.Delta(), b.Delta()) })
	var explained Delta
	for _, cause := range c.Causes {
		explained = explained.Plus(cause.Delta())
	}
	c.Rest = Delta{c.Total.File - explained.File, c.Total.Memory - explained.Memory}
	return c
}

// HasFiles tells whether both links read all their inputs, and HasSizes whether both succeeded.
func (c *Comparison) HasFiles() bool {
	return c.Old.Reached != record.Scanning && c.New.Reached != record.Scanning
}

func (c *Comparison) HasSizes() bool {
	return c.Old.Reached == record.Completed && c.New.Reached == record.Completed
}

// IsSame tells whether two links that succeeded have the same flags, files, definitions and sizes.
func (c *Comparison) IsSame() bool {
	differences := len(c.OldFlags) + len(c.NewFlags) + len(c.Causes) + len(c.Objects) + len(c.Libraries) + len(c.Symbols) +
		len(c.Exports) + len(c.Upgrades) + len(c.Handovers) + c.Copies
	return c.HasSizes() && differences == 0 && c.Total == Delta{} && len(c.Rows(BySection, 0)) == 0
}

// changes compares the things that list gives for each link. isIn tells whether a link has a thing, or an alias of it.
func (c *Comparison) changes(list func(*side) []Thing, isIn func(*side, Thing) bool) (changes []Change) {
	for _, t := range list(c.after) {
		change := Change{New: t, Old: c.after.partnerThat(t, isIn)}
		if c.HasSizes() {
			change.NewSize = c.New.sizeOf(t)
		}
		if c.HasSizes() && change.Old.Kind != "" {
			change.OldSize = c.Old.sizeOf(change.Old)
		}
		if change.Old.Kind == "" || change.Growth() != 0 {
			changes = append(changes, change)
		}
	}
	for _, t := range list(c.before) {
		if c.before.partnerThat(t, isIn).Kind != "" {
			continue
		}
		change := Change{Old: t}
		if c.HasSizes() {
			change.OldSize = c.Old.sizeOf(t)
		}
		changes = append(changes, change)
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return largerFirst(Delta{File: a.Growth()}, Delta{File: b.Growth()}) })
	return changes
}

// partnerThat gives the partner of a thing or of an alias, if the other link passes a test on it.
func (s *side) partnerThat(t Thing, test func(*side, Thing) bool) Thing {
	if p := s.partner(t); p.Kind != "" && test(s.other, p) {
		return p
	}
	if t.Kind == Symbol {
		for _, alias := range s.aliasesOf(t) {
			if p := s.partner(Thing{Symbol, alias}); p.Kind != "" && test(s.other, p) {
				return p
			}
		}
	}
	return Thing{}
}

func (s *side) isIncluded(file Thing) bool {
	return s.Files[file.ID].Included && s.Files[file.ID].Action != record.AddIndirect
}

func (s *side) includedFiles(kinds ...record.FileKind) (files []Thing) {
	for id := range graph.FileID(len(s.Files)) {
		if s.isIncluded(OfFile(id)) && slices.Contains(kinds, s.Files[id].Kind) {
			files = append(files, OfFile(id))
		}
	}
	return files
}

func (s *side) objects() []Thing   { return s.includedFiles(record.ObjectFile, record.MemberFile) }
func (s *side) libraries() []Thing { return s.includedFiles(record.SharedFile) }

func (s *side) hasBytes(symbol Thing) bool {
	section := s.SectionOf(symbol)
	return section != none && s.Sections[section].Output != none && s.Symbols[symbol.ID].Size > 0
}

// definitions lists the symbols that have bytes in the output, with the first of each set of aliases.
func (s *side) definitions() (symbols []Thing) {
	var last Thing
	for _, id := range s.symbolsIn().items {
		if t := (Thing{Symbol, id}); s.hasBytes(t) && !s.AreAliases(last, t) {
			symbols, last = append(symbols, t), t
		}
	}
	return symbols
}

// ownExports lists the names that only this link exports, the user's first.
func (s *side) ownExports() (names []Thing) {
	isExport := func(s *side, root graph.Root) bool { // --gc-keep-exported gives that reason too, but no entry in .dynsym
		return root.Reason == graph.Exported && root.Symbol != none && s.Symbols[root.Symbol].LoadedTables > 0
	}
	inOther := map[Thing]bool{}
	for _, root := range s.other.Roots {
		if isExport(s.other, root) {
			inOther[OfSymbol(root.Symbol)] = true
		}
	}
	for _, root := range s.Roots {
		if t := OfSymbol(root.Symbol); isExport(s, root) && !inOther[s.partner(t)] {
			names = append(names, t)
		}
	}
	slices.SortStableFunc(names, func(a, b Thing) int { return falseFirst(!s.IsOwn(s.FileOf(a)), !s.IsOwn(s.FileOf(b))) })
	return names
}

func (s *side) upgrades() (changes []Change) {
	for id := range graph.FileID(len(s.Files)) {
		if p := s.partner(OfFile(id)); p.Kind != "" && s.Files[id].Kind == record.ArchiveFile &&
			steadyFileName(s.Files[id].Path) != steadyFileName(s.other.Files[p.ID].Path) {
			changes = append(changes, Change{Old: p, New: OfFile(id)})
		}
	}
	return changes
}

func (s *side) newlyUndefined() (names []Thing) {
	isUndefined := func(s *side, t Thing) bool { // a name that only collected code uses is not missed
		isCollected := s.Collected && !s.Inferred && s.Reached != record.Scanning && !s.shortest().reaches(s.nodeOf(t))
		return s.Symbols[t.ID].State == record.Undefined && !isCollected
	}
	for id := range graph.SymbolID(len(s.Symbols)) {
		if t := OfSymbol(id); s.Reached != record.Completed && isUndefined(s, t) && s.wanted()[id] && s.partnerThat(t, isUndefined).Kind == "" {
			names = append(names, t)
		}
	}
	return names
}

// findWanted tells, by symbol, whether an object or the command line needs it.
func (s *side) findWanted() []bool {
	wanted := make([]bool, len(s.Symbols))
	for _, symbol := range s.Required {
		wanted[symbol] = true
	}
	for _, file := range s.objects() {
		for _, m := range s.Files[file.ID].Mentions {
			wanted[m.Symbol] = wanted[m.Symbol] || m.Role == graph.Uses
		}
	}
	return wanted
}

// A RowChange is a row of Size in both links. A row that one of them lacks has no Kind there.
type RowChange struct {
	Old, New Row
}

func (r RowChange) Delta() Delta { return Between(r.Old.Bytes, r.New.Bytes) }

// Rows divides Total as Size would, and leaves out the rows that are equal. With a limit, the rows past it are added up in one more.
func (c *Comparison) Rows(by By, limit int) (rows []RowChange) {
	if !c.HasSizes() {
		return nil
	}
	var older []Row
	var work sync.WaitGroup
	work.Go(func() { older = c.before.Size(Query{By: by}).Rows })
	newer := c.after.Size(Query{By: by}).Rows
	work.Wait()

	keyOf := func(row Row) rowKey {
		if row.Name == "" && row.Things != nil {
			return rowKey{kind: row.Kind, thing: row.Things[0]}
		}
		return rowKey{kind: row.Kind, name: row.Name}
	}
	index := make(map[rowKey]int, len(older))
	for i, row := range older {
		index[keyOf(row)] = i
	}
	add := func(before, after Row) {
		if before.Bytes != after.Bytes {
			rows = append(rows, RowChange{before, after})
		}
	}
	for _, row := range newer {
		key := keyOf(row)
		key.thing = c.after.partner(key.thing)
		if i, found := index[key]; found {
			add(older[i], row)
			older[i] = Row{}
		} else {
			add(c.after.emptyPartner(row), row)
		}
	}
	for _, row := range older {
		add(row, c.before.emptyPartner(row))
	}
	slices.SortStableFunc(rows, func(a, b RowChange) int { return largerFirst(a.Delta(), b.Delta()) })
	if limit == 0 || len(rows) <= limit+1 {
		return rows
	}
	others := RowChange{Row{Kind: OthersInAll, Count: len(rows) - limit}, Row{Kind: OthersInAll, Count: len(rows) - limit}}
	for _, row := range rows[limit:] {
		others.Old.Bytes, others.New.Bytes = Sum(others.Old.Bytes, row.Old.Bytes), Sum(others.New.Bytes, row.New.Bytes)
	}
	return append(rows[:limit:limit], others)
}

// emptyPartner stands in for a row that the other link lacks. A file may be in that link, and give it no bytes.
func (s *side) emptyPartner(row Row) Row {
	if row.Name != "" || row.Things == nil || row.Things[0].Kind != File {
		return Row{}
	}
	if p := s.partner(row.Things[0]); p.Kind != "" && s.other.objectsOf(graph.FileID(p.ID)) != nil {
		return Row{Kind: row.Kind, Things: []Thing{p}}
	}
	return Row{}
}
