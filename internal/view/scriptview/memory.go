package scriptview

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	"maragu.dev/gomponents/components"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

var (
	msgMemory     = lang.M("Memory", "内存")
	msgRunning    = lang.M("Run address (VMA)", "运行地址（VMA）")
	msgStored     = lang.M("Load address (LMA)", "加载地址（LMA）")
	msgNothing    = lang.M("Nothing is here yet.", "这里还没有内容。")
	msgLower      = lang.M("⋯ at lower addresses: %d more", "⋯ 更低的地址上还有 %d 个")
	msgHigher     = lang.M("⋯ at higher addresses: %d more", "⋯ 更高的地址上还有 %d 个")
	msgGap        = lang.M("gap of %#x", "间隔 %#x")
	msgOverlap    = lang.M("overlaps %s", "与 %s 重叠")
	msgTakesTurns = lang.M("takes turns with %s", "与 %s 轮流使用")
	msgOutside    = lang.M("not within %s", "超出了 %s")
	msgRunsAt     = lang.M("runs at %#x", "运行于 %#x")
	msgStoredAt   = lang.M("loaded at %#x", "加载到 %#x")
	msgUnstored   = lang.M("no contents", "没有内容")
)

const (
	blocksAtOnce  = 32
	blocksInStep  = 8
	regionsAtOnce = 12
)

// memory is the picture of the regions and output sections after the current statement. Low addresses are
// at the top, so it grows the way that the script reads.
func (p page) memory() g.Node {
	running, stored, fills := p.memorySoFar()
	columns := g.Group{p.column("running", msgMemory, running, true)}
	if stored != nil {
		columns = g.Group{p.column("running", msgRunning, running, true), p.column("stored", msgStored, stored, false)}
	}
	from, to, pager := p.Window("regions", len(fills), regionsAtOnce, -1)
	return h.Div(h.Class("script-memory"), g.If(len(fills) > 0, h.Div(h.Class("regions"), g.Map(fills[from:to], p.region))), pager,
		h.Div(h.Class("spaces"), columns))
}

func (p page) region(fill story.Fill) g.Node {
	region := &p.Script.Regions[fill.Region]
	percent := func(class string, size uint64) g.Node {
		return g.If(size > 0 && !p.IsBelow(fill),
			h.Span(h.Class(class), h.Style(fmt.Sprintf("width: %.1f%%", 100*float64(size)/float64(max(region.Length, fill.Used, 1))))))
	}
	return h.Div(components.Classes{"region": true, "over": fill.Used > region.Length},
		h.P(h.Strong(view.Name(region.Name)), g.Text(" "), h.Code(h.Class("muted"), g.Text(display.Hex(region.Origin)))),
		h.Div(h.Class("gauge"), percent("used", min(fill.Used, region.Length)), percent("excess", p.Excess(fill))),
		h.P(h.Class("fullness"), p.HTML(p.Fullness(fill))))
}

// column draws blocks in order of address, with the gaps between them. The location counter is an address
// at which code runs, so only that column has it.
func (p page) column(key string, title lang.Message, blocks []block, isRunning bool) g.Node {
	current := slices.IndexFunc(blocks, func(b block) bool { return b.isCurrent })
	counterAt := p.counterPlace(blocks, current, isRunning)
	from, to, pager := p.blockWindow(key, len(blocks), max(current, counterAt-1, min(counterAt, 0)))
	elided := func(m lang.Message, count int) g.Group {
		if count == 0 || p.at == p.end {
			return nil
		}
		return g.Group{h.Li(h.Class("gap"), p.T(m, count))}
	}
	rows := elided(msgLower, from)
	if from == 0 && isRunning {
		rows = p.headers(blocks)
	}
	var furthest *block // of those so far, the one that ends last
	for i := 0; i <= to; i++ {
		if i == counterAt && i >= from {
			rows = append(rows, h.Li(h.Class("here"), h.Code(g.Text(". = "+display.Hex(p.Statement(p.at).After)))))
		}
		if i == to {
			break
		}
		if i >= from {
			rows = append(rows, p.block(blocks[i], furthest, isRunning))
		}
		if furthest == nil || blocks[i].end() > furthest.end() {
			furthest = &blocks[i]
		}
	}
	rows = append(rows, elided(msgHigher, len(blocks)-to)...)
	return h.Div(h.Class("space "+key), h.H3(p.T(title)), g.If(len(rows) > 0, h.Ol(rows)), g.If(len(rows) == 0, h.P(h.Class("muted"), p.T(msgNothing))), pager)
}

// blockWindow chooses the blocks to draw. While the reader steps, they are a few around the one in focus, or
// else the last, so that what changes stays in sight. At the end there are pages of all of them.
func (p page) blockWindow(key string, total, focus int) (from, to int, pager g.Node) {
	if p.at == p.end {
		return p.Window(key, total, blocksAtOnce, -1)
	}
	if focus < 0 {
		focus = total
	}
	to = min(max(focus+2, blocksInStep), total)
	return max(to-blocksInStep, 0), to, nil
}

// counterPlace is how many blocks are drawn above the location counter, or -1 if it is not drawn.
func (p page) counterPlace(blocks []block, current int, isRunning bool) int {
	if !isRunning || p.at == p.end {
		return -1
	}
	statement := p.Statement(p.at)
	open := statement
	if statement.Open != record.None {
		open = p.Statement(statement.Open)
	}
	switch {
	case current >= 0:
		return current + 1
	case open.Placing != nil && !open.Placing.Allocated && open.Placing.Output != record.None:
		return -1
	}
	if above := slices.IndexFunc(blocks, func(b block) bool { return b.start >= statement.After }); above >= 0 {
		return above
	}
	return len(blocks)
}

// headers is a row for the file's own headers, if they are loaded below the first block.
func (p page) headers(blocks []block) g.Group {
	for i := range p.Segments {
		if segment := &p.Segments[i]; p.HoldsHeaders(segment) && len(blocks) > 0 && segment.Address < blocks[0].start {
			return g.Group{h.Li(h.Class("block unstored"), h.Code(h.Class("muted"), g.Text(display.Hex(segment.Address))), h.Span(h.Class("name muted"), p.T(listing.ELFHeader)))}
		}
	}
	return nil
}

func (p page) block(b block, above *block, isRunning bool) g.Node {
	var gap, remarks g.Group
	remark := func(class string, m lang.Message, args ...any) {
		remarks = append(remarks, h.Span(h.Class(class), p.T(m, args...)), g.Text(" "))
	}
	switch {
	case above == nil || p.Kind == record.Relocatable:
	case b.start > above.end() && b.start-above.end() >= b.Align: // less is only for alignment
		gap = g.Group{h.Li(h.Class("gap"), p.T(msgGap, b.start-above.end()))}
	case isRunning && b.Overlay > above.Overlay && above.Overlay > 0 && b.start == above.start:
		remark("badge", msgTakesTurns, listing.Shorten(p.Outputs[above.Output].Name, 24))
	case b.start < above.end() && b.size > 0:
		remark("badge warn", msgOverlap, listing.Shorten(p.Outputs[above.Output].Name, 24))
	}
	if b.region != record.None {
		if region := &p.Script.Regions[b.region]; b.start < region.Origin || b.end()-region.Origin > region.Length {
			remark("badge bad", msgOutside, listing.Shorten(region.Name, 24))
		}
	}
	if b.Orphan {
		remark("badge warn", msgOrphan)
	}
	switch {
	case !b.Loaded:
		remark("muted", msgUnstored)
	case story.IsStoredElsewhere(b.Placing) && isRunning:
		remark("muted", msgStoredAt, b.LoadAddress)
	case story.IsStoredElsewhere(b.Placing):
		remark("muted", msgRunsAt, b.Address)
	}
	return g.Group{gap, h.Li(components.Classes{"block": true, "current": b.isCurrent, "unstored": !b.Loaded},
		h.Code(g.Text(display.Hex(b.start))),
		h.Span(h.Class("name"), p.Jump(p.goTo(b.open), listing.ShortLabel(p.Outputs[b.Output].Name, 24))),
		h.Code(h.Class("muted"), g.Text(display.Hex(b.size))),
		g.If(len(remarks) > 0, h.Span(h.Class("remarks"), remarks)),
		h.Span(h.Class("strip"), g.Map(p.shares(b), func(s share) g.Node {
			return h.Span(h.Class(s.hue), h.Style(fmt.Sprintf("flex-grow: %.1f", 1000*float64(s.size)/float64(b.size))))
		})))}
}
