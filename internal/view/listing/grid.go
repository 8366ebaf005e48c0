package listing

import (
	"fmt"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view"
)

var msgGrid = lang.M("The bytes of %s. Arrow keys move the selection.", "%s 的字节。用方向键移动选择。")

const (
	rowBytes  = 16
	pageBytes = 16 * rowBytes
)

// Run is bytes that are drawn alike.
type Run struct {
	End uint64 // the offset after its last byte
	// Class sets the colour: a file's class, and "hole" for what a relocation patches.
	Class string
	// Title names the bytes under the pointer, and Part the larger thing that they belong to.
	Title, Part string
}

// Grid is a hex dump in which each byte can be selected.
type Grid struct {
	File string
	Data []byte
	// Marked is the selected bytes. The grid opens at their page.
	Marked Span
	// RunAt says how to draw the bytes from an offset on.
	RunAt func(offset uint64) Run
	// Original and Keys are for an editor: the bytes before editing, so that changes show, and its key bindings.
	Original []byte
	Keys     g.Node
}

// Draw draws one page of the grid.
func (grid Grid) Draw(c *view.Context) g.Node {
	cursor := min(grid.Marked.Start, uint64(max(len(grid.Data), 1)-1))
	from, to, pager := c.ByteWindow("bytes", len(grid.Data), pageBytes, int(cursor))
	head := g.Group{h.Span(h.Class("offset"))}
	for column := range rowBytes {
		head = append(head, h.Span(h.Class("byte"), g.Textf("%2x", column)))
	}
	rows := g.Group{h.Div(h.Class("hex-row hex-head"), h.Aria("hidden", "true"), head)}
	var run Run
	for start := uint64(from); start < uint64(to); start += rowBytes {
		row := Span{start, min(start+rowBytes, uint64(to))}
		rows = append(rows, grid.row(c, row, &run))
	}
	move := func(key string, by int) g.Node {
		target := int(cursor) + by
		return g.If(target >= 0 && target < len(grid.Data), view.OnKey(key, view.Select(SelectByte(grid.File, uint64(target)))))
	}
	// The pager comes first, since the card of details may cover the end of the grid.
	return h.Div(pager,
		h.Div(h.Class("hex scroll"), h.ID("hex"), h.Role("group"), h.TabIndex("0"), h.Aria("label", c.S(msgGrid, grid.File)),
			move("ArrowLeft", -1), move("ArrowRight", 1), move("ArrowUp", -rowBytes), move("ArrowDown", rowBytes),
			move("PageUp", -pageBytes), move("PageDown", pageBytes), grid.Keys, rows))
}

// row draws one line. On entry, run is the run in which the previous line ended.
func (grid Grid) row(c *view.Context, row Span, run *Run) g.Node {
	cells := g.Group{h.Span(h.Class("offset"), g.Textf("%06x", row.Start))}
	var text []byte
	var parts []string
	for offset := row.Start; offset < row.End; offset++ {
		class := "byte"
		if offset >= run.End {
			next := grid.RunAt(offset)
			if next.Part != run.Part && next.Part != "" {
				parts = append(parts, next.Part)
			}
			*run, class = next, "byte first"
		}
		if grid.Marked.Holds(offset) || c.Lights(grid.File, offset, offset+1) {
			class += " marked"
		}
		b := grid.Data[offset]
		if offset < uint64(len(grid.Original)) && grid.Original[offset] != b {
			class += " changed"
		}
		cells = append(cells, h.Span(h.Class(class+" "+run.Class), h.Title(display.Printable(run.Title)),
			view.OnClick(view.Select(SelectByte(grid.File, offset))), g.Text(fmt.Sprintf("%02x", b))))
		if b < ' ' || b > '~' {
			b = '.'
		}
		text = append(text, b)
	}
	for range rowBytes - len(text) {
		cells = append(cells, h.Span(h.Class("byte")))
	}
	return h.Div(h.Class("hex-row"), g.If(row.Holds(grid.Marked.Start), view.Reveal(strconv.FormatUint(grid.Marked.Start, 10))), cells,
		h.Span(h.Class("ascii"), g.Text(string(text))), h.Span(h.Class("parts"), g.Text(display.Printable(strings.Join(parts, ", ")))))
}
