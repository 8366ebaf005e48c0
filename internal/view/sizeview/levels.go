package sizeview

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/ask"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// This file divides an output as far as the reader has gone into it.

const (
	rowsAtOnce = 24
	mostLevels = 24 // that are kept
)

// leftOver is the kind of the row for the bytes of an output section that no input gave.
const leftOver ask.RowKind = "left-over"

// A level is one screen of the treemap: the whole output, or what is in one row of the level above.
type level struct {
	*subject
	above *level
	of    ask.Row // the row of the level above
	way   []string

	by    ask.By
	order ask.Order
	total graph.Bytes
	all   []ask.Row // largest first
	rows  []ask.Row // the first few of all, and one for the others
	parts [][]ask.Row
}

func (s *subject) top(by ask.By, order ask.Order) *level {
	return s.cached(&level{subject: s, by: by, order: order}, func(l *level) {
		sizes := s.Link.Size(ask.Query{By: by, Order: order})
		l.all, l.total = sizes.Rows, sizes.Total
	})
}

// cached gives the level that is at the same place as l. If there is none, it is l, once divide has set all and total.
func (s *subject) cached(l *level, divide func(*level)) *level {
	key := fmt.Sprint(l.outermost().by, l.order, l.way)
	if known := s.levels[key]; known != nil {
		return known
	}
	if s.levels == nil || len(s.levels) >= mostLevels {
		s.levels = map[string]*level{}
	}
	divide(l)
	l.rows = l.all
	if len(l.all) > rowsAtOnce+1 {
		l.rows = append(slices.Clone(l.all[:rowsAtOnce]), ask.Row{Kind: ask.OthersInAll, Count: len(l.all) - rowsAtOnce, Bytes: sum(l.all[rowsAtOnce:])})
	}
	s.levels[key] = l
	return l
}

func (l *level) outermost() *level {
	for l.above != nil {
		l = l.above
	}
	return l
}

func sum(rows []ask.Row) (total graph.Bytes) {
	for _, row := range rows {
		total = ask.Sum(total, row.Bytes)
	}
	return total
}

func (l *level) measure(b graph.Bytes) uint64 {
	if l.order == ask.InMemory {
		return b.Memory
	}
	return b.File
}

// finer gives the way in which a row divides, or "" if it does not.
func (l *level) finer(row ask.Row) ask.By {
	switch {
	case row.Things == nil || l.by == ask.BySymbol:
		return ""
	case l.by == ask.BySection:
		return ask.ByInputSection
	case l.by == ask.ByLibrary && l.Files[row.Things[0].ID].Kind == record.ArchiveFile:
		return ask.ByMember
	}
	return ask.BySymbol
}

// inside gives the level of what is in a row, which must divide.
func (l *level) inside(row ask.Row) *level {
	inner := &level{subject: l.subject, above: l, of: row, way: append(slices.Clip(l.way), l.stepTo(row)), by: l.finer(row), order: l.order}
	return l.cached(inner, func(inner *level) {
		inner.all, inner.total = l.Link.Size(ask.Query{By: inner.by, Within: row.Things, Order: l.order}).Rows, row.Bytes
		switch given := sum(inner.all); {
		case given.File > row.Bytes.File || given.Memory > row.Bytes.Memory: // the section is compressed
			inner.total = given
		case given != row.Bytes:
			inner.all = append(inner.all, ask.Row{Kind: leftOver, Bytes: graph.Bytes{File: row.Bytes.File - given.File, Memory: row.Bytes.Memory - given.Memory}})
		}
	})
}

// from gives the level of the rows from an index on. Its step is "+" and that index.
func (l *level) from(start int) *level {
	if l.of.Kind == ask.OthersInAll { // so that the way does not grow with each turn
		return l.above.from(len(l.above.all) - len(l.all) + start)
	}
	rest := l.all[start:]
	inner := &level{subject: l.subject, above: l, way: append(slices.Clip(l.way), "+"+strconv.Itoa(start)), by: l.by, order: l.order}
	return l.cached(inner, func(inner *level) {
		inner.all, inner.total = rest, sum(rest)
		inner.of = ask.Row{Kind: ask.OthersInAll, Count: len(rest), Bytes: inner.total}
	})
}

// stepTo names a row. The name does not depend on IDs, so it holds through a rebuild.
func (l *level) stepTo(row ask.Row) string {
	name := row.Name
	if name == "" && row.Things != nil {
		name = l.identity(row.Things[0])
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(string(row.Kind)+" "+name)))
}

func (s *subject) identity(t ask.Thing) string {
	if t.Kind == ask.File {
		return s.FileName(graph.FileID(t.ID))
	}
	identity := s.FileName(s.FileOf(t)) + " " + s.RawName(t)
	if t.Kind == ask.Section { // a file may have several of one name
		identity += " " + strconv.Itoa(int(s.Sections[t.ID].Index))
	}
	return identity
}

// follow takes as many steps of a way as still lead anywhere.
func (l *level) follow(way []string) *level {
	for _, step := range way {
		start, _ := strconv.Atoi(step)
		i := slices.IndexFunc(l.rows, func(row ask.Row) bool { return l.stepTo(row) == step })
		switch {
		case strings.HasPrefix(step, "+") && start > 0 && start < len(l.all):
			l = l.from(start)
		case i >= 0 && l.finer(l.rows[i]) != "":
			l = l.inside(l.rows[i])
		default:
			return l
		}
	}
	return l
}

// wayInto gives the way to what is in a row, or nil if it does not divide.
func (l *level) wayInto(row ask.Row) []string {
	switch {
	case row.Kind == ask.OthersInAll && l.of.Kind == ask.OthersInAll:
		return append(slices.Clip(l.above.way), "+"+strconv.Itoa(len(l.above.all)-row.Count))
	case row.Kind == ask.OthersInAll:
		return append(slices.Clip(l.way), "+"+strconv.Itoa(rowsAtOnce))
	case l.finer(row) != "":
		return append(slices.Clip(l.way), l.stepTo(row))
	}
	return nil
}

// enclosing lists a thing, and then the section, the file and the archive that it is in.
func (s *subject) enclosing(t ask.Thing) []ask.Thing {
	file := s.FileOf(t)
	return slices.DeleteFunc([]ask.Thing{t, ask.OfSection(s.SectionOf(t)), ask.OfFile(file), ask.OfFile(s.LibraryOf(file))}, func(t ask.Thing) bool { return t.Kind == "" })
}

// partsOf gives the largest parts of one of the level's rows, for the tiles inside its tile. One pass over the link
// finds those of all the rows.
func (l *level) partsOf(i int) []ask.Row {
	const mostParts = 40
	if l.parts != nil {
		return l.parts[i]
	}
	l.parts = make([][]ask.Row, len(l.rows))
	within, owners := map[ask.By][]ask.Thing{}, map[ask.Thing]int{}
	for n, row := range l.rows {
		if by := l.finer(row); by != "" {
			within[by] = append(within[by], row.Things...)
			for _, t := range row.Things {
				owners[t] = n
			}
		}
	}
	for by, things := range within {
		for _, part := range l.Link.Size(ask.Query{By: by, Within: things, Order: l.order}).Rows {
			if part.Things == nil {
				continue
			}
			for _, t := range l.enclosing(part.Things[0]) {
				if n, owns := owners[t]; owns && len(l.parts[n]) < mostParts {
					l.parts[n] = append(l.parts[n], part)
					break
				}
			}
		}
	}
	return l.parts[i]
}

// withLosses gives the level's rows, each with what would go with it.
func (l *level) withLosses() []ask.Row {
	for i := range l.rows {
		if row := &l.rows[i]; row.Things != nil && row.Loss == nil {
			row.Loss = new(l.LossOf(row.Things...))
		}
	}
	return l.rows
}
