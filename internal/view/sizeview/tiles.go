package sizeview

import (
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	"maragu.dev/gomponents/components"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/ask"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/answer"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/treemap"
	"glasslink/linker/graph"
)

// This file draws the treemap.

var (
	msgTreemap  = lang.M("Treemap: a tile's area is in proportion to its bytes", "矩形树图：每一块的面积与它的字节数成正比")
	msgTile     = lang.M("%s: %s bytes, %s", "%s：%s 字节，占 %s")
	msgNotDrawn = lang.M("The treemap leaves out %s, which are %s of this.", "矩形树图没有画出%s，它们占这里的 %s。")
	msgNoBytes  = lang.M("None of this takes memory when the program runs.", "这些内容在程序运行时都不占内存。")
	msgLeftOver = lang.M("padding, and what the linker or a script adds", "填充，以及链接器或脚本添加的内容")
)

// The tiles are laid out for this shape, and the stylesheet stretches them to the room that there is.
const mapWidth, mapHeight = 200, 100

// A tile is a row, and its place in percentages of the tile or the map around it.
type tile struct {
	ask.Row
	treemap.Rect
	inner []tile
}

// hidesOthers says that the row for the others is so large that it would leave no room for the rest.
func (l *level) hidesOthers() bool {
	return len(l.all) > len(l.rows) && l.measure(l.rows[rowsAtOnce].Bytes) > l.measure(l.total)/2
}

// tiles gives a tile for each of the level's rows. Those that are not drawn have no area.
func (l *level) tiles() []tile {
	const leastWithParts, leastPart = 300, 30 // areas
	drawn := slices.Clone(l.rows)
	if l.hidesOthers() {
		drawn[rowsAtOnce].Bytes = graph.Bytes{}
	}
	tiles := l.layOut(drawn, mapWidth, mapHeight)
	for i := range tiles {
		t := &tiles[i]
		width, height, whole := t.Width*mapWidth/100, t.Height*mapHeight/100, l.measure(t.Bytes)
		if width*height < leastWithParts || l.finer(t.Row) == "" {
			continue
		}
		parts := slices.DeleteFunc(slices.Clone(l.partsOf(i)), func(part ask.Row) bool {
			return float64(l.measure(part.Bytes))/float64(whole)*width*height < leastPart
		})
		// The room of the smaller parts is left empty.
		if used := l.measure(sum(parts)); len(parts) > 0 && used <= whole {
			t.inner = l.layOut(append(parts, ask.Row{Bytes: graph.Bytes{File: whole - used, Memory: whole - used}}), width, height)[:len(parts)]
		}
	}
	return tiles
}

func (l *level) layOut(rows []ask.Row, width, height float64) (tiles []tile) {
	sizes := make([]uint64, len(rows))
	for i, row := range rows {
		sizes[i] = l.measure(row.Bytes)
	}
	for i, r := range treemap.Squarify(sizes, width, height) {
		tiles = append(tiles, tile{Row: rows[i], Rect: treemap.Rect{X: r.X / width * 100, Y: r.Y / height * 100, Width: r.Width / width * 100, Height: r.Height / height * 100}})
	}
	return tiles
}

func (p *page) treemap(l *level) g.Node {
	if l.measure(l.total) == 0 {
		return h.P(h.Class("muted"), p.T(msgNoBytes))
	}
	var tiles g.Group
	holder := p.shownHolder(l)
	for i, t := range l.tiles() {
		way := l.wayInto(t.Row)
		innerHolder := -1
		if i == holder {
			innerHolder = p.holder(rowsOf(t.inner))
		}
		var inner g.Group
		for n, part := range t.inner {
			// The keyboard reaches a part by going into its whole, which keeps the stops few.
			inner = append(inner, p.tile(l, part, n == innerHolder, p.choice(part.Row, way), h.TabIndex("-1"), nil))
		}
		tiles = append(tiles, p.tile(l, t, i == holder, p.enter(l, t.Row), g.If(way != nil, view.ThenFocus(".crumbs [aria-current]")), inner))
	}
	return g.Group{h.Div(h.Class("treemap"), h.Role("group"), h.Aria("label", p.S(msgTreemap)), tiles),
		g.Iff(l.hidesOthers(), func() g.Node {
			others := l.rows[rowsAtOnce]
			return h.Div(h.Class("muted"), p.Sentences(answer.Say(msgNotDrawn, p.label(others), l.share(others))))
		})}
}

func rowsOf(tiles []tile) (rows []ask.Row) {
	for _, t := range tiles {
		rows = append(rows, t.Row)
	}
	return rows
}

// shownHolder is holder among the rows that are shown, of which the last may stand for others.
func (p *page) shownHolder(l *level) int { return min(p.holder(l.all), len(l.rows)-1) }

func (p *page) choice(row ask.Row, way []string) view.Action {
	return p.goTo(way, p.encode(focusOn(row)))
}

// enter chooses a row, and goes into it if it divides.
func (p *page) enter(l *level, row ask.Row) view.Action {
	switch way := l.wayInto(row); {
	case row.Kind == ask.OthersInAll:
		return p.goTo(way, "")
	case way != nil:
		return p.choice(row, way)
	}
	return p.choice(row, l.way)
}

func (l *level) share(row ask.Row) string {
	return fmt.Sprintf("%.1f%%", 100*float64(l.measure(row.Bytes))/float64(max(1, l.measure(l.total))))
}

func (p *page) tile(l *level, t tile, holdsFocus bool, a view.Action, attributes g.Node, inner g.Group) g.Node {
	if t.Width == 0 {
		return nil
	}
	bytes, isSelected := display.Grouped(l.measure(t.Bytes)), p.is(t.Row)
	caption := p.caption(t.Row)
	describe := func(name string) string { return p.S(msgTile, name, bytes, l.share(t.Row)) }
	face := g.Group{h.Class("face"), h.Title(describe(p.plain(p.label(t.Row), 160))),
		h.Span(h.Class("name"), g.Text(caption)), g.Text(" "), h.Span(h.Class("amount"), g.Text(bytes))}
	drawn := h.Div(face)
	if !p.Static {
		drawn = h.Button(h.Type("button"), face, h.Aria("label", describe(caption)), g.If(isSelected || holdsFocus, h.Aria("current", "true")), view.OnClick(a), attributes)
	}
	return h.Div(components.Classes{"tile": true, p.hueOf(t.Row): true, "whole": len(inner) > 0, "selected": isSelected, "holds": holdsFocus && !isSelected, "lit": !isSelected && p.isPart(t.Row)},
		h.Style(fmt.Sprintf("left:%.3f%%;top:%.3f%%;width:%.3f%%;height:%.3f%%", t.X, t.Y, t.Width, t.Height)),
		drawn, g.If(len(inner) > 0, h.Div(h.Class("parts"), inner)))
}

// hueOf gives a row the colour of its file. One of several files has none, and one that no input gave is hatched.
func (p *page) hueOf(row ask.Row) string {
	switch thing := focusOn(row).Thing; {
	case thing.Kind != "":
		return p.HueOf(p.subject.Link, p.FileOf(thing))
	case row.Kind == ask.Table || row.Kind == ask.Headers || row.Kind == ask.Padding || row.Kind == leftOver || row.Kind == ask.RowKind(ask.BySection) && row.Things == nil:
		return "file-other by-linker"
	}
	return "file-other mixed"
}

func (p *page) label(row ask.Row) any {
	if row.Kind == leftOver {
		return msgLeftOver
	}
	return p.teller().Label(row)
}

// caption is the short name on a tile. A member goes without its archive's, which its colour or its whole has.
func (p *page) caption(row ask.Row) string {
	const room = 48
	thing := focusOn(row).Thing
	switch {
	case thing.Kind == ask.File && p.subject.Files[thing.ID].Member != "":
		return listing.Shorten(p.subject.Files[thing.ID].Member, room)
	case thing.Kind == ask.Section && !strings.Contains(p.RawName(thing)[min(1, len(p.RawName(thing))):], "."): // many are called .text
		return p.caption(ask.Row{Things: []ask.Thing{ask.OfFile(p.FileOf(thing))}})
	case thing.Kind != "":
		return p.plain(p.teller().Named(thing), room)
	case row.Kind == ask.Table:
		return listing.Shorten(row.Name, room)
	}
	return p.plain(p.label(row), room)
}

// plain gives an argument as text, with each name in at most some columns.
func (p *page) plain(arg any, room int) string {
	var text strings.Builder
	for _, part := range answer.Parts(p.Lang, arg) {
		switch part := part.(type) {
		case answer.Named:
			text.WriteString(p.Brief(part, room))
		case answer.Code:
			text.WriteString(listing.Shorten(string(part), room))
		case string:
			text.WriteString(part)
		}
	}
	return text.String()
}
