package memorymap

import (
	"fmt"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/machine/memory"
	"glasslink/internal/view"
	"glasslink/internal/view/debugger"
	"glasslink/internal/view/listing"
)

// The saved picture's measures, in the units of its view box.
const (
	svgWidth  = 720
	svgRow    = 19
	svgInset  = 6
	svgDetail = 240 // where a mapping's contents are named
)

// hues gives each kind of block the colour that it has in the page.
var hues = map[string]string{"program": "file-0", "heap": "file-1", "library": "file-2", "stack-area": "file-3", "other": "file-other"}

// A sheet is a picture that is drawn a row at a time, from the top.
type sheet struct {
	shapes g.Group
	y      int
}

func number(name string, n int) g.Node { return g.Attr(name, strconv.Itoa(n)) }

// box draws a background behind the next rows.
func (s *sheet) box(hue string, rows int) {
	s.shapes = append(s.shapes, g.El("g", h.Class("piece "+hue), g.El("rect", number("y", s.y), number("width", svgWidth), number("height", rows*svgRow))))
}

func (s *sheet) row(class, left, middle, right string) {
	text := func(class string, x int, text string) g.Node {
		return g.If(text != "", g.El("text", h.Class(class), number("x", x), number("y", s.y+13), g.Text(text)))
	}
	s.shapes = append(s.shapes, text(class, svgInset, left), text("words faint", svgDetail, middle), text("words faint end", svgWidth-svgInset, right))
	s.y += svgRow
}

// savedPicture is the address space as SVG, for a slide.
func savedPicture(c *view.Context) g.Node {
	if c.Run == nil {
		return g.Group{}
	}
	p, s := picture{debugger.NewScene(c)}, &sheet{}
	s.box(hues["other"], 1)
	s.row("strong", p.S(msgKernel), "", "")
	blocks := p.blocks()
	for i, b := range blocks {
		class, title, note := p.heading(b)
		s.box(hues[class], 1+len(b.mappings))
		s.row("strong", listing.Shorten(title, 32), p.S(note), "")
		for _, m := range slices.Backward(b.mappings) {
			holds := ""
			if b.object != nil {
				holds, _ = sectionNames(m, b.object)
			}
			s.row("", fmt.Sprintf("%x–%x %s", m.Start, m.End, m.Perm), listing.Shorten(holds, 60),
				p.S(msgCount, len(p.CPU().Mem.Touched(m.Start, m.End)), (m.End-m.Start)/memory.PageSize))
		}
		if i+1 == len(blocks) {
			s.row("words faint", p.S(msgBottom, sizeText(b.start())), "", "")
		} else if gap := b.start() - blocks[i+1].end(); gap > 0 {
			s.row("words faint", p.S(msgGap, sizeText(gap)), "", "")
		}
	}
	return g.El("svg", h.Class("picture"), g.Attr("viewBox", fmt.Sprintf("-2 -2 %d %d", svgWidth+4, s.y+4)), s.shapes)
}
