package figure

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
)

// This file has the parts that several figures are made of. Their styles are in site/css/figure.css.

var (
	msgMore    = lang.M("and %d more", "另有 %d 项")
	msgBytes   = lang.M("%d bytes", "%d 字节")
	msgOneByte = lang.M("1 byte", "1 字节")
	msgNothing = lang.M("nothing", "无")
	msgDefines = lang.M("Defines", "定义")
	msgWeak    = lang.M("weak", "弱")
)

// These bound a figure, whatever the files hold.
const (
	mostBlocks  = 24
	mostNames   = 12
	longestName = 64
)

// some draws at most limit items, and then counts the rest.
func some[T any](p *painter, items []T, limit int, draw func(T) g.Node) g.Node {
	if len(items) <= limit {
		return g.Map(items, draw)
	}
	return g.Group{g.Map(items[:limit], draw), aside(p.T(msgMore, len(items)-limit))}
}

// fold cuts a list into runs: three or more foreign items in a row, or else one item.
func fold[T any](items []T, isForeign func(T) bool) (runs [][]T) {
	for len(items) > 0 {
		count := 0
		for count < len(items) && isForeign(items[count]) {
			count++
		}
		if count < 3 {
			count = 1
		}
		runs, items = append(runs, items[:count]), items[count:]
	}
	return runs
}

// block is a box in a colour, with a heading line.
func block(class string, head g.Node, body ...g.Node) g.Node {
	return h.Div(h.Class("block "+class), h.Div(h.Class("line head"), head), g.Group(body))
}

// line is a row of parts that wraps.
func line(parts ...g.Node) g.Node { return h.Div(h.Class("line"), g.Group(parts)) }

// aside is a remark in small, muted type.
func aside(parts ...g.Node) g.Node { return h.Span(h.Class("aside"), g.Group(parts)) }

// trailing is an aside at the end of its line.
func trailing(parts ...g.Node) g.Node { return h.Span(h.Class("aside trailing"), g.Group(parts)) }

func badge(class string, text g.Node) g.Node { return h.Span(h.Class("badge "+class), text) }

// subhead names the rows that follow it.
func (p *painter) subhead(m lang.Message) g.Node { return h.Div(h.Class("subhead"), p.T(m)) }

// label is the name of a symbol or a section.
func label(name string) g.Node { return listing.ShortLabel(name, longestName) }

func hex(n uint64) g.Node { return view.Name(display.Hex(n)) }

func (p *painter) size(n uint64) g.Node {
	if n == 1 {
		return p.T(msgOneByte)
	}
	return p.T(msgBytes, n)
}
