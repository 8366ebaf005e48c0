package answer

import (
	"math"
	"slices"
	"strings"

	"glasslink/internal/ask"
	"glasslink/internal/display"
	"glasslink/internal/lang"
)

// Text draws an answer for a terminal of some width. For a width of 0 it shortens no name and breaks no line.
func Text(l lang.Lang, width int, blocks []Block) string {
	p := printer{l, width}
	if width == 0 {
		p.width = math.MaxInt32
	}
	var paragraphs []string
	for _, b := range blocks {
		if lines := append(p.sentences(b.Sentences), p.table(b)...); len(lines) > 0 {
			paragraphs = append(paragraphs, strings.Join(lines, "\n")+"\n")
		}
	}
	return strings.Join(paragraphs, "\n")
}

// Plain gives an argument on one line, with no name shortened.
func Plain(l lang.Lang, arg any) string { return printer{lang: l}.line(arg, math.MaxInt32) }

type printer struct {
	lang  lang.Lang
	width int
}

// line gives each name in an argument at most some columns.
func (p printer) line(arg any, room int) string {
	var text strings.Builder
	for _, part := range Parts(p.lang, arg) {
		switch part := part.(type) {
		case Named:
			text.WriteString(Brief(part, room))
		case Code:
			text.WriteString(withoutMiddle(display.Printable(string(part)), room))
		case ask.Line:
			text.WriteString(display.Printable(part.String()))
		case string:
			text.WriteString(part)
		}
	}
	return text.String()
}

// Brief spells a name as fully as some columns allow.
func Brief(n Named, room int) (name string) {
	for name = range n.Link.Spellings(n.Thing) {
		name = display.Printable(name)
		if display.Columns(name) <= room {
			break
		}
	}
	return withoutMiddle(name, room)
}

// withoutMiddle keeps the end of a name that is too long, since that is where C++ names and members differ.
func withoutMiddle(name string, room int) string {
	if display.Columns(name) <= room {
		return name
	}
	start, end := display.Clip(name, room*2/5), []rune(name)
	end = end[max(0, len(end)-room):]
	for len(end) > 0 && display.Columns(start+string(end)) > room {
		end = end[1:]
	}
	return start + string(end)
}

func (p printer) sentences(sentences []Phrase) []string {
	if len(sentences) == 0 {
		return nil
	}
	texts, space := make([]string, len(sentences)), " "
	for i, s := range sentences {
		texts[i] = p.line(s, p.width*3/4)
	}
	if p.lang == lang.Chinese {
		space = ""
	}
	return display.Wrap(strings.Join(texts, space), p.width, math.MaxInt)
}

const indent, gap = "  ", "  "

// table gives the names less and less room, until the table fits or they would be unreadable.
func (p printer) table(b Block) (lines []string) {
	const leastRoom = 24
	rows := b.Rows
	if len(rows) > 0 && len(b.Columns) > 0 {
		headings := make([]any, len(b.Columns))
		for i, c := range b.Columns {
			headings[i] = c.Heading
		}
		rows = append([][]any{headings}, rows...)
	}
	for room := p.width; ; room = room * 9 / 10 {
		lines = p.tableWith(b.Columns, rows, room)
		if room <= leastRoom || !slices.ContainsFunc(lines, func(line string) bool { return display.Columns(line) > p.width }) {
			return each(lines, func(line string) string { return clip(line, p.width) })
		}
	}
}

// clip leaves out a number that it would cut, since +13,824 must not be read as +13.
func clip(line string, width int) string {
	short := display.Clip(line, width)
	kept := strings.TrimSuffix(short, "…")
	if before := strings.TrimRight(kept, "+-0123456789,"); short != line && before != kept && strings.HasSuffix(before, " ") {
		return before + "…"
	}
	return short
}

func (p printer) tableWith(columns []Column, rows [][]any, room int) (lines []string) {
	cells, widths := make([][]string, len(rows)), map[int]int{}
	for n, row := range rows {
		for i, cell := range row {
			text := p.line(cell, room)
			cells[n] = append(cells[n], text)
			if len(row) > 1 {
				widths[i] = max(widths[i], display.Columns(text))
			}
		}
	}
	for _, row := range cells {
		var padded []string
		for i, text := range row {
			padding := strings.Repeat(" ", max(0, widths[i]-display.Columns(text)))
			if i < len(columns) && columns[i].IsNumber && len(row) > 1 {
				padded = append(padded, padding+text)
			} else if widths[i] > 0 || text != "" {
				padded = append(padded, text+padding)
			}
		}
		lines = append(lines, strings.TrimRight(indent+strings.Join(padded, gap), " "))
	}
	return lines
}
