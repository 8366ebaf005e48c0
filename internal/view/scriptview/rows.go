package scriptview

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"glasslink/linker/record"
)

// This file lays a source out as rows, before anything is drawn.

// longestRow keeps a script that is all one line from being drawn all at once.
const longestRow = 400

// A row is a line of a source or a part of a long one, a line that the linker added, or some lines folded away.
type row struct {
	line       int // from 1; 0 if the row does not start a line of the source
	start, end int // offsets in the source
	statements []record.StatementID
	isAdded    bool
	folded     int // how many rows it stands for
}

// home is where a statement is listed. One that the linker added follows the statement that ran before it.
type home struct{ source, offset int }

// homes finds where each statement is listed.
func (p page) homes() []home {
	last := home{len(p.Script.Sources) - 1, 0}
	if first := slices.IndexFunc(p.Script.Statements, func(s record.Statement) bool { return s.Source != record.None }); first >= 0 {
		span := p.Script.Statements[first].Span
		last = home{span.Source, strings.LastIndexByte(p.Script.Sources[span.Source].Text[:span.Start], '\n')}
	} else if last.source >= 0 {
		last.offset = len(p.Script.Sources[last.source].Text)
	}
	homes := make([]home, p.end)
	for id := range p.end {
		statement := p.Statement(id)
		if statement.Source == record.None {
			homes[id] = last
			continue
		}
		homes[id] = home{statement.Source, max(statement.End-1, statement.Start)}
		if placing := statement.Placing; statement.Kind == record.CloseSection && placing.Overlay > 0 && placing.Overlay == placing.OverlayOf {
			last = home{statement.Source, closingBrace(p.Script.Sources[statement.Source].Text, statement.End)}
		} else if !p.IsImplied(id) {
			last = homes[id]
		}
	}
	return homes
}

// closingBrace finds the next } that is not in a comment. After the last section of an OVERLAY, it is the OVERLAY's own.
func closingBrace(text string, at int) int {
	for ; at < len(text)-1 && text[at] != '}'; at++ {
		if strings.HasPrefix(text[at:], "/*") {
			at += max(strings.Index(text[at:], "*/"), 0)
		}
	}
	return at
}

// splitRows cuts a text into lines, and long lines into parts.
func splitRows(text string) (rows []row) {
	start, number := 0, 0
	for line := range strings.Lines(text) {
		number++
		next := row{line: number, start: start, end: start + len(strings.TrimRight(line, "\r\n"))}
		for next.end-next.start > longestRow {
			cut := next.start + longestRow
			for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[cut]); back++ {
				cut--
			}
			rows, next = append(rows, row{line: next.line, start: next.start, end: cut}), row{start: cut, end: next.end}
		}
		rows, start = append(rows, next), start+len(line)
	}
	return rows
}

// rows lists a source with its statements, and with the linker's additions where they ran.
func (p page) rows(source int, homes []home) []row {
	var written []row
	if source != record.None {
		written = splitRows(p.Script.Sources[source].Text)
	}
	rowAt := func(offset int) int { // -1 before the first
		after, _ := slices.BinarySearchFunc(written, offset+1, func(r row, offset int) int { return cmp.Compare(r.start, offset) })
		return after - 1
	}
	added := map[int][]row{} // by the row that they follow
	for id := range p.end {
		statement := p.Statement(id)
		switch {
		case homes[id].source != source:
		case statement.Source != record.None:
			for i := max(rowAt(statement.Start), 0); i <= rowAt(homes[id].offset); i++ {
				written[i].statements = append(written[i].statements, id)
			}
		default:
			i := rowAt(homes[id].offset)
			if n := len(added[i]); n > 0 && statement.Open == added[i][n-1].statements[0] {
				added[i][n-1].statements = append(added[i][n-1].statements, id)
			} else {
				added[i] = append(added[i], row{statements: []record.StatementID{id}, isAdded: true})
			}
		}
	}
	rows := added[-1]
	for i, r := range written {
		rows = append(append(rows, r), added[i]...)
	}
	return slices.DeleteFunc(rows, func(r row) bool { return r.isAdded && p.isPassedOver(r) })
}

// isPassedOver reports whether a row has statements, and the reader stops at none of them.
func (p page) isPassedOver(r row) bool {
	return len(r.statements) > 0 && !slices.ContainsFunc(r.statements, func(id record.StatementID) bool { return p.isStop[id] || id == p.at })
}

// fold replaces each run of rows that are passed over with one row. A comment on such a row goes with it,
// unless it opens a paragraph or a block that is shown.
func (p page) fold(rows []row, text string) (folded []row) {
	words := func(i int) string { return strings.TrimSpace(text[rows[i].start:rows[i].end]) }
	isHidden := func(i int) bool {
		isComment := len(rows[i].statements) == 0 && strings.HasPrefix(words(i), "/*") && strings.HasSuffix(words(i), "*/")
		opens := i == 0 || words(i-1) == "" || strings.HasSuffix(words(i-1), "{") && !p.isPassedOver(rows[i-1])
		return p.isPassedOver(rows[i]) || isComment && !opens && i+1 < len(rows) && p.isPassedOver(rows[i+1])
	}
	for i := 0; i < len(rows); {
		n := 0
		for i+n < len(rows) && isHidden(i+n) {
			n++
		}
		if n < 2 {
			folded, i = append(folded, rows[i]), i+1
		} else {
			folded, i = append(folded, row{folded: n}), i+n
		}
	}
	return folded
}
