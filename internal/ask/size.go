package ask

import (
	"cmp"
	"slices"

	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// By is a way to divide the output.
type By string

const (
	ByLibrary      By = "library" // an archive, or an object that is in none
	ByMember       By = "member"  // a member, or such an object
	BySection      By = "section" // of the output
	ByInputSection By = "input-section"
	BySymbol       By = "symbol"
	ByTemplate     By = "template" // all the instances of one function or variable
)

// Divisions lists them all.
var Divisions = []By{ByLibrary, ByMember, BySection, ByInputSection, BySymbol, ByTemplate}

// Order is what rows are sorted by, largest first.
type Order string

const (
	InFile   Order = "file"
	InMemory Order = "memory"
	WouldGo  Order = "goes"
)

// Orders lists them all.
var Orders = []Order{InFile, InMemory, WouldGo}

// A RowKind says what a row stands for. Those of a By are the others.
type RowKind string

const (
	Table       RowKind = "table"       // a section that the linker made, such as .symtab
	Unnamed     RowKind = "unnamed"     // the bytes of an output section that no symbol covers
	NoTemplate  RowKind = "no-template" // all the sections' bytes that are of no template
	Compressed  RowKind = "compressed"  // an output section whose parts have no sizes of their own
	Headers     RowKind = "headers"
	Padding     RowKind = "padding" // with what a script itself writes
	OthersInAll RowKind = "others"  // the rows past the limit
)

// A Row is one part of the output.
type Row struct {
	Kind RowKind
	// Name is a template's or an output section's. For one thing it is "", since demangling all would be slow: see Label.
	Name   string
	Things []Thing // what it stands for, if anything of the inputs
	Count  int     // of a template, its instances; of OthersInAll, the rows
	Bytes  graph.Bytes
	Loss   *Loss // nil unless it was asked for, and the row has Things that can go
}

// A Query asks for a table of sizes.
type Query struct {
	By       By      // if it is "", the next finer way than Within
	Within   []Thing // if not nil, only their bytes are divided
	Order    Order
	Limit    int // the most rows, or 0 for all; the rest are added up in one more
	WithLoss bool
}

// Sizes is the answer. Its rows add up to Total.
type Sizes struct {
	Query
	Total graph.Bytes
	Loss  *Loss // of Within, if it was asked for
	Rows  []Row
}

// Size divides the output of a link that HasSizes.
func (l *Link) Size(q Query) Sizes {
	if q.By == "" {
		q.By = l.finerThan(q.Within)
	}
	if !l.HasLosses() {
		q.WithLoss = false
		if q.Order == WouldGo {
			q.Order = InFile
		}
	}
	s := Sizes{Query: q, Rows: l.divide(q)}
	for _, row := range s.Rows {
		s.Total = Sum(s.Total, row.Bytes)
	}
	if q.Within == nil {
		s.Rows = append(s.Rows, Row{Kind: Headers, Bytes: l.Headers}, Row{Kind: Padding, Bytes: less(l.Graph.Size, Sum(s.Total, l.Headers))})
		s.Total = Sum(s.Total, Sum(l.Headers, s.Rows[len(s.Rows)-1].Bytes))
	} else if whole := l.bytesOfOutputs(q.Within); whole != (graph.Bytes{}) {
		s.Rows, s.Total = append(s.Rows, Row{Kind: Padding, Bytes: less(whole, s.Total)}), Sum(s.Total, less(whole, s.Total))
	}
	s.Rows = slices.DeleteFunc(s.Rows, func(row Row) bool { return row.Bytes == graph.Bytes{} })
	l.sortRows(s.Rows, q.Order)
	if q.Limit > 0 && len(s.Rows) > q.Limit+1 {
		promoteLargeInMemory(s)
		others := Row{Kind: OthersInAll, Count: len(s.Rows) - q.Limit}
		for _, row := range s.Rows[q.Limit:] {
			others.Bytes = Sum(others.Bytes, row.Bytes)
		}
		s.Rows = append(s.Rows[:q.Limit:q.Limit], others)
	}
	for i := range s.Rows {
		row := &s.Rows[i]
		row.Loss = nil
		if q.WithLoss && slices.ContainsFunc(row.Things, l.canGo) {
			row.Loss = new(l.LossOf(row.Things...))
		}
	}
	if q.WithLoss && q.Within != nil && len(s.Rows) > 0 && q.Within[0].Kind != Output {
		s.Loss = new(l.LossOf(q.Within...))
	}
	return s
}

// HasLosses tells whether the link is known well enough to say what would go.
func (l *Link) HasLosses() bool { return l.Reached == record.Completed && !l.Inferred }

// bytesOfOutputs adds up the output sections among some things.
func (l *Link) bytesOfOutputs(things []Thing) (total graph.Bytes) {
	for _, t := range things {
		if t.Kind == Output {
			total = Sum(total, l.Outputs[t.ID].Size)
		}
	}
	return total
}

// promoteLargeInMemory gives the last places before the limit to rows that take a tenth of the memory. A .bss
// takes none of the file, and may be all that a firmware's author wants to see.
func promoteLargeInMemory(s Sizes) {
	isLarge := func(row Row) bool { return row.Bytes.Memory > s.Total.Memory/10 }
	place := s.Limit - 1
	for i := s.Limit; i < len(s.Rows) && s.Order == InFile; i++ {
		for place >= 0 && isLarge(s.Rows[place]) {
			place--
		}
		if isLarge(s.Rows[i]) && place >= s.Limit/2 {
			s.Rows[place], s.Rows[i] = s.Rows[i], s.Rows[place]
		}
	}
}

// canGo is false of .eh_frame, whose records go only with their functions.
func (l *Link) canGo(t Thing) bool {
	return t.Kind != Section || l.Sections[t.ID].Fate != record.Edited
}

func (l *Link) finerThan(things []Thing) By {
	switch {
	case things == nil:
		return ByLibrary
	case things[0].Kind == Output && l.Outputs[things[0].ID].Size.Memory == 0, things[0].Kind == File && (len(things) > 1 || l.Files[things[0].ID].Kind == record.ArchiveFile):
		return ByMember
	}
	return BySymbol
}

func (l *Link) sortRows(rows []Row, order Order) {
	for i := range rows {
		if order == WouldGo && rows[i].Things != nil {
			rows[i].Loss = &Loss{Bytes: l.bytesLost(rows[i].Things)}
		}
	}
	key := func(row *Row) graph.Bytes {
		switch {
		case order == InMemory:
			return graph.Bytes{File: row.Bytes.Memory, Memory: row.Bytes.File}
		case order != WouldGo:
			return row.Bytes
		case row.Loss != nil:
			return row.Loss.Bytes
		}
		return graph.Bytes{}
	}
	slices.SortStableFunc(rows, func(a, b Row) int {
		x, y := key(&a), key(&b)
		return cmp.Or(cmp.Compare(y.File, x.File), cmp.Compare(y.Memory, x.Memory))
	})
}

// Label names a row that stands for one thing, or has a name.
func (l *Link) Label(row Row) string {
	if row.Name == "" && len(row.Things) > 0 {
		return l.Name(row.Things[0])
	}
	return row.Name
}

// A division adds up rows by a key.
type division struct {
	rows  []Row
	index map[rowKey]int
}

type rowKey struct {
	kind  RowKind
	name  string
	thing Thing
}

func (d *division) add(key rowKey, bytes graph.Bytes) *Row {
	i, known := d.index[key]
	if !known {
		i, d.index[key], d.rows = len(d.rows), len(d.rows), append(d.rows, Row{Kind: key.kind, Name: key.name})
		if key.thing.Kind != "" {
			d.rows[i].Things = []Thing{key.thing}
		}
	}
	d.rows[i].Bytes = Sum(d.rows[i].Bytes, bytes)
	return &d.rows[i]
}

// A piece is some bytes of a section, and the symbol that they belong to, or None.
type piece struct {
	section graph.SectionID
	symbol  graph.SymbolID
	size    uint64
}

func (l *Link) divide(q Query) []Row {
	d := &division{index: map[rowKey]int{}}
	if q.By == BySection && q.Within == nil { // each has the padding inside it
		for _, o := range l.Outputs {
			d.add(rowKey{kind: RowKind(BySection), name: o.Name}, o.Size)
		}
	}
	pieces := l.pieces(q)
	templates := make([]string, len(pieces))
	if q.By == ByTemplate {
		inParallel(len(pieces), func(i int) {
			if pieces[i].symbol != none {
				templates[i] = templateOf(l.Symbols[pieces[i].symbol].Name)
			}
		})
	}
	for i, p := range pieces {
		s, bytes := &l.Sections[p.section], l.bytesIn(p.section, p.size)
		output, kind := l.Outputs[s.Output].Name, RowKind(q.By)
		switch {
		case q.By == BySection:
			if q.Within == nil {
				bytes = graph.Bytes{}
			}
			if row := d.add(rowKey{kind: kind, name: output}, bytes); s.File != none {
				row.Things = append(row.Things, cmp.Or(OfSymbol(p.symbol), OfSection(p.section)))
			}
		case q.By == ByTemplate && templates[i] == "":
			d.add(rowKey{kind: NoTemplate}, bytes)
		case s.File == none:
			d.add(rowKey{kind: Table, name: output}, bytes)
		case q.By == ByLibrary:
			d.add(rowKey{kind: kind, thing: OfFile(l.LibraryOf(s.File))}, bytes)
		case q.By == ByMember:
			d.add(rowKey{kind: kind, thing: OfFile(s.File)}, bytes)
		case q.By == ByInputSection:
			d.add(rowKey{kind: kind, thing: OfSection(p.section)}, bytes)
		case p.symbol == none:
			d.add(rowKey{kind: Unnamed, name: output}, bytes)
		case q.By == BySymbol:
			d.rows = append(d.rows, Row{Kind: kind, Things: []Thing{OfSymbol(p.symbol)}, Bytes: bytes})
		default:
			row := d.add(rowKey{kind: kind, name: templates[i]}, bytes)
			row.Things, row.Count = append(row.Things, OfSymbol(p.symbol)), row.Count+1
		}
	}
	for id, o := range l.Outputs {
		if o.Compressed && (q.By != BySection && q.Within == nil || slices.Contains(q.Within, Thing{Output, int32(id)})) {
			d.add(rowKey{kind: Compressed, name: o.Name}, o.Size)
		}
	}
	return d.rows
}

// pieces lists the bytes that a query is about, divided as finely as it needs.
func (l *Link) pieces(q Query) (pieces []piece) {
	wanted, hasSymbols := map[Thing]bool{}, map[graph.SectionID]bool{}
	for _, t := range q.Within {
		if t.Kind == Symbol && l.SectionOf(t) != none {
			t.ID, hasSymbols[l.SectionOf(t)] = l.aliasesOf(t)[0], true
		}
		wanted[t] = true
	}
	for id := range graph.SectionID(len(l.Sections)) {
		s := &l.Sections[id]
		if s.Output == none || s.Size == 0 {
			continue
		}
		isWhole := q.Within == nil || wanted[OfSection(id)] || wanted[Thing{Output, int32(s.Output)}] ||
			s.File != none && (wanted[OfFile(s.File)] || wanted[OfFile(l.LibraryOf(s.File))])
		if isWhole && q.By != BySymbol && q.By != ByTemplate {
			pieces = append(pieces, piece{id, none, s.Size})
		} else if isWhole || hasSymbols[id] {
			l.claims(id, func(p piece) {
				if isWhole || wanted[OfSymbol(p.symbol)] {
					pieces = append(pieces, p)
				}
			})
		}
	}
	return pieces
}

// claims divides a section among its symbols. A byte that two of them cover goes to the first.
func (l *Link) claims(section graph.SectionID, visit func(piece)) {
	s := &l.Sections[section]
	left, end := s.Size, uint64(0)
	// The offsets in any other section are of the input, whose parts have since been moved or dropped.
	if s.Fate == record.Copied || s.Fate == record.Made && s.File != none {
		for _, id := range l.symbolsIn().of(int32(section)) {
			symbol := &l.Symbols[id]
			start := min(max(end, symbol.Offset), s.Size)
			if stop := min(symbol.Offset+symbol.Size, s.Size); stop > start {
				visit(piece{section, graph.SymbolID(id), stop - start})
				left, end = left-(stop-start), stop
			}
		}
	}
	if left > 0 {
		visit(piece{section, none, left})
	}
}
