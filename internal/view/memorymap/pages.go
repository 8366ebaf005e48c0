package memorymap

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/machine/memory"
)

var (
	msgUntouched = lang.M("not touched", "未访问")
	msgRead      = lang.M("read or executed", "读过或执行过")
	msgWritten   = lang.M("written", "写过")
	msgFresh     = lang.M("since the last stop", "上次停下以来")
	msgCount     = lang.M("%d/%d touched", "已访问 %d/%d")
	msgGrouped   = lang.M("Each square stands for %d pages.", "每个方格代表 %d 页。")
)

const maxSquares = 40

// A use is how much a page has been used. A square that stands for many pages shows the highest use among them.
type use uint8

const (
	untouched use = iota
	read
	written
)

func square(u use, fresh bool) g.Node {
	class := [...]string{"page", "page read", "page written"}[u]
	if fresh {
		class += " fresh"
	}
	return h.Span(h.Class(class))
}

func (p picture) legend() g.Node {
	item := func(u use, fresh bool, label lang.Message) g.Node { return h.Span(square(u, fresh), p.T(label)) }
	return h.P(h.Class("legend muted"),
		item(untouched, false, msgUntouched), item(read, false, msgRead), item(written, false, msgWritten), item(read, true, msgFresh))
}

func uses(mem *memory.Space, m memory.Mapping) map[uint64]use {
	all := map[uint64]use{}
	for _, page := range mem.Touched(m.Start, m.End) {
		if page.Written {
			all[page.Addr] = written
		} else {
			all[page.Addr] = read
		}
	}
	return all
}

// pages draws a mapping's pages, the lowest on the left.
func (p picture) pages(m memory.Mapping) g.Node {
	total := (m.End - m.Start) / memory.PageSize
	each := (total + maxSquares - 1) / maxSquares
	count := (total + each - 1) / each
	furthest, fresh := make([]use, count), make([]bool, count)
	before := uses(p.Previous.First().CPU.Mem, m)
	for address, u := range uses(p.CPU().Mem, m) {
		i := (address - m.Start) / memory.PageSize / each
		furthest[i], fresh[i] = max(furthest[i], u), fresh[i] || u > before[address]
	}
	squares := make(g.Group, count)
	for i := range squares {
		squares[i] = square(furthest[i], fresh[i])
	}
	return h.Span(h.Class("pages"), g.If(each > 1, h.Title(p.S(msgGrouped, each))), squares,
		g.If(each > 1, h.Span(h.Class("muted"), g.Textf("×%d", each))))
}

func (p picture) count(start, end uint64) g.Node {
	return h.Span(h.Class("share muted"), p.T(msgCount, len(p.CPU().Mem.Touched(start, end)), (end-start)/memory.PageSize))
}
