package sizeview

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	"maragu.dev/gomponents/components"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/ask"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/answer"
	"glasslink/internal/view/treemap"
	"glasslink/linker/graph"
)

// This file draws the treemap.

var (
	msgTreemap       = lang.M("Treemap: a tile's area is in proportion to its bytes", "矩形树图：每一块的面积与它的字节数成正比")
	msgTile          = lang.M("%s: %s bytes, %s", "%s：%s 字节，占 %s")
	msgNotDrawn      = lang.M("The treemap leaves out %s: %s of the total.", "矩形树图没有画出%s，这部分占总数的 %s。")
	msgOnlyTemplates = lang.M("The treemap leaves out the table's rows that are not templates: %s of the total.", "矩形树图没有画出表中不是模板的各行，它们占总数的 %s。")
	msgRest          = lang.M("the rest", "其余部分")
	msgNoBytes       = lang.M("None of this takes memory when the program runs.", "这些内容在程序运行时都不占内存。")
	msgLeftOver      = lang.M("padding, and what the linker or a script adds", "填充，以及链接器或脚本添加的内容")
)

// The tiles are laid out for this shape, and the stylesheet stretches them to the room that there is.
const mapWidth, mapHeight = 200, 100

// A tile is a row, and its place in percentages of the tile or the map around it.
type tile struct {
	ask.Row
	treemap.Rect
	columns int // about how many characters of its name can be seen
	inner   []tile
	rest    treemap.Rect // the room of what is not among inner
}

// hidesRest says that a row only stands for all the rest, and is so large that it would leave no room for the others.
func (l *level) hidesRest(row ask.Row) bool {
	return row.Kind == ask.OthersInAll && l.measure(row.Bytes) > (l.measure(l.total)-l.measure(sum(l.nonTemplates())))/2
}

// hidesNonTemplate says that a row is among templates and is none. In most programs such rows would fill the treemap.
func (l *level) hidesNonTemplate(row ask.Row) bool {
	return l.by == ask.ByTemplate && row.Things == nil && row.Kind != ask.OthersInAll &&
		slices.ContainsFunc(l.rows, func(r ask.Row) bool { return r.Things != nil && l.measure(r.Bytes) > 0 })
}

func (l *level) nonTemplates() []ask.Row {
	return slices.DeleteFunc(slices.Clone(l.rows), func(row ask.Row) bool { return !l.hidesNonTemplate(row) })
}

// leftOut says what the treemap does not draw.
func (p *page) leftOut(l *level) (sentences []answer.Phrase) {
	if hidden := l.nonTemplates(); len(hidden) > 0 {
		sentences = append(sentences, answer.Say(msgOnlyTemplates, l.share(ask.Row{Bytes: sum(hidden)})))
	}
	if i := slices.IndexFunc(l.rows, l.hidesRest); i >= 0 {
		sentences = append(sentences, answer.Say(msgNotDrawn, p.label(l.rows[i]), l.share(l.rows[i])))
	}
	return sentences
}

// tiles gives a tile for each of the level's rows. Those that are not drawn have no area.
func (l *level) tiles() []tile {
	const leastWithParts, leastPart = 300, 30 // areas
	drawn := slices.Clone(l.rows)
	for i, row := range drawn {
		if l.hidesRest(row) || l.hidesNonTemplate(row) {
			drawn[i].Bytes = graph.Bytes{}
		}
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
		if used := l.measure(sum(parts)); len(parts) > 0 && used <= whole {
			inner := l.layOut(append(parts, ask.Row{Bytes: graph.Bytes{File: whole - used, Memory: whole - used}}), width, height)
			t.inner, t.rest = inner[:len(parts)], inner[len(parts)].Rect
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
		tiles = append(tiles, tile{Row: rows[i], columns: int(r.Width * mapColumns / mapWidth), Rect: treemap.Rect{X: r.X / width * 100, Y: r.Y / height * 100, Width: r.Width / width * 100, Height: r.Height / height * 100}})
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
		if t.rest.Width > 0 {
			inner = append(inner, h.Div(h.Class("tile rest"), placedAt(t.rest), h.Aria("hidden", "true"), h.Div(h.Class("face"), h.Span(h.Class("name"), p.T(msgRest)))))
		}
		tiles = append(tiles, p.tile(l, t, i == holder, p.enter(l, t.Row), g.If(way != nil, view.ThenFocus(".crumbs [aria-current]")), inner))
	}
	leftOut := p.leftOut(l)
	return g.Group{h.Div(h.Class("treemap"), h.Role("group"), h.Aria("label", p.S(msgTreemap)), tiles),
		g.If(leftOut != nil, h.Div(h.Class("muted"), p.Sentences(leftOut...)))}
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
	caption := p.caption(t.Row, max(leastRoom, 2*t.columns)) // a wide tile has two lines or more
	describe := func(name string) string { return p.S(msgTile, name, bytes, l.share(t.Row)) }
	face := g.Group{h.Class("face"), h.Title(describe(p.plain(p.label(t.Row), 160))),
		h.Span(h.Class("name"), g.Text(p.narrowed(l, t, caption))), g.Text(" "), h.Span(h.Class("amount"), g.Text(bytes))}
	drawn := h.Div(face)
	if !p.Static {
		drawn = h.Button(h.Type("button"), face, h.Aria("label", describe(caption)), g.If(isSelected || holdsFocus, h.Aria("current", "true")), view.OnClick(a), attributes)
	}
	return h.Div(components.Classes{"tile": true, p.hueOf(l, t.Row): true, "whole": len(inner) > 0, "selected": isSelected, "holds": holdsFocus && !isSelected, "lit": !isSelected && p.isPart(t.Row)},
		placedAt(t.Rect), drawn, g.If(len(inner) > 0, h.Div(h.Class("parts"), inner)))
}

func placedAt(r treemap.Rect) g.Node {
	return h.Style(fmt.Sprintf("left:%.3f%%;top:%.3f%%;width:%.3f%%;height:%.3f%%", r.X, r.Y, r.Width, r.Height))
}

// hueOf gives a row the colour of its file. One of several files has none, and one that no input gave is hatched.
func (p *page) hueOf(l *level, row ask.Row) string {
	switch thing := focusOn(row).Thing; {
	case thing.Kind != "":
		return p.HueOf(p.subject.Link, p.FileOf(thing))
	case row.Kind == ask.Table || row.Kind == ask.Headers || row.Kind == ask.Padding || row.Kind == leftOver || row.Kind == ask.RowKind(ask.BySection) && row.Things == nil:
		return "file-other by-linker"
	case l.above != nil && (row.Kind == ask.Unnamed || row.Kind == ask.OthersInAll):
		return p.hueOf(l.above, l.of)
	}
	return "file-other mixed"
}

func (p *page) label(row ask.Row) any {
	if row.Kind == leftOver {
		return msgLeftOver
	}
	return p.teller().Label(row)
}
