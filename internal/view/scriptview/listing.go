package scriptview

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	"maragu.dev/gomponents/components"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/linker/record"
)

var (
	msgListing = lang.M("The script. Arrow keys step through it.", "脚本。用方向键逐步执行。")
	msgFolded  = lang.M("%d lines with no effect", "%d 行没有效果")
	msgOrphan  = lang.M("orphan", "孤儿节")
)

const (
	rowsAtOnce       = 250
	statementsAtOnce = 1500
	sourcesAtOnce    = 8
)

// listing is the text of the source that the current statement is in.
func (p page) listing(stops []record.StatementID) g.Node {
	homes := p.homes()
	source := p.shownSource(homes)
	var text record.ScriptSource
	if source != record.None {
		text = p.Script.Sources[source]
	}
	rows := p.fold(p.rows(source, homes), text.Text)
	current := slices.IndexFunc(rows, func(r row) bool { return slices.Contains(r.statements, p.at) })
	fullest := 1
	for _, r := range rows {
		fullest = max(fullest, len(r.statements))
	}
	from, to, pager := p.Window("lines", len(rows), max(min(rowsAtOnce, statementsAtOnce/fullest), 1), current)
	var translated []string
	if p.Lang == lang.Chinese && text.Chinese != "" {
		translated = strings.Split(text.Chinese, "\n")
	}
	var drawn g.Group
	for i := from; i < to; i++ {
		drawn = append(drawn, p.row(rows[i], i == current, text.Text, translated))
	}
	first, back, next, last := p.moves(stops)
	return h.Div(h.Class("script-text"), p.sources(source, homes),
		h.Div(h.Class("lines"), h.ID("script-lines"), h.Role("group"), h.TabIndex("0"), h.Aria("label", p.S(msgListing)),
			view.OnKey("ArrowUp", back), view.OnKey("ArrowLeft", back), view.OnKey("ArrowDown", next), view.OnKey("ArrowRight", next),
			view.OnKey("Home", first), view.OnKey("End", last), drawn),
		pager)
}

// shownSource is that of the current statement or, at the end, the one that has the most. The user's files come first.
func (p page) shownSource(homes []home) int {
	if p.at < p.end {
		return homes[p.at].source
	}
	most, counts := len(p.Script.Sources)-1, map[int]int{}
	onlyFiles := p.Link.RanScriptFile()
	for _, home := range homes {
		if onlyFiles && !p.Script.Sources[home.source].IsFile {
			continue
		}
		counts[home.source]++
		if counts[home.source] > counts[most] {
			most = home.source
		}
	}
	return most
}

// sources is a button for each source that has statements, which goes to the first of them.
func (p page) sources(shown int, homes []home) g.Node {
	var firsts []record.StatementID
	seen := map[int]bool{record.None: true}
	for id, home := range homes {
		if !seen[home.source] && p.isStop[id] {
			firsts, seen[home.source] = append(firsts, record.StatementID(id)), true
		}
	}
	if len(firsts) < 2 {
		return g.Iff(shown != record.None, func() g.Node { return h.H3(h.Class("unseen"), g.Text(p.SourceName(shown))) })
	}
	from, to, pager := p.Window("sources", len(firsts), sourcesAtOnce, slices.IndexFunc(firsts, func(id record.StatementID) bool { return homes[id].source == shown }))
	return g.Group{h.Div(h.Class("switch"), g.Map(firsts[from:to], func(id record.StatementID) g.Node {
		return h.Button(h.Type("button"), h.Aria("pressed", strconv.FormatBool(homes[id].source == shown)), view.OnClick(p.goTo(id)), g.Text(p.SourceName(homes[id].source)))
	})), pager}
}

func (p page) row(r row, isCurrent bool, text string, translated []string) g.Node {
	if r.folded > 0 {
		return h.Div(h.Class("line folded"), view.OnClick(view.Set(view.NewKey[string]("show").To("all"))),
			h.Span(h.Class("number"), g.Text("⋯")), h.Span(h.Class("words"), p.T(msgFolded, r.folded)))
	}
	var words, click g.Node
	switch {
	case r.isAdded:
		words = g.Group{g.Text("  "), g.Map(r.statements, func(id record.StatementID) g.Node {
			return g.Group{p.mark(id, string(p.Words(id))), g.Text(" ")}
		}), h.Span(h.Class("badge warn"), p.T(msgOrphan))}
	case len(r.statements) == 0 && r.line > 0 && r.line <= len(translated):
		words = plain(translated[r.line-1])
	default:
		words = p.marked(r, text)
	}
	if len(r.statements) > 0 {
		first := slices.IndexFunc(r.statements, func(id record.StatementID) bool { return p.isStop[id] })
		click = view.OnClick(p.goTo(r.statements[max(first, 0)]))
	}
	return h.Div(components.Classes{"line": true, "current": isCurrent, "added": r.isAdded}, click,
		g.If(isCurrent, view.Reveal(strconv.Itoa(int(p.at)))),
		h.Span(h.Class("number"), g.If(r.line > 0, g.Textf("%d", r.line)), g.If(r.isAdded, g.Text("+"))),
		h.Span(h.Class("words"), words), h.Span(h.Class("dot"), g.Text(p.counterAfter(r))))
}

// counterAfter is where a row has moved the location counter so far, or "" if it has not.
func (p page) counterAfter(r row) (text string) {
	for _, id := range r.statements {
		statement := p.Statement(id)
		placing := statement.Placing
		if statement.Open != record.None {
			placing = p.Statement(statement.Open).Placing
		}
		if id <= p.at && statement.After != statement.Before && statement.Skipped == "" && (placing == nil || placing.Allocated) {
			text = display.Hex(statement.After)
		}
	}
	return text
}

// marked is a row's text, in which each statement can be clicked. Statements may share their text, as those
// of an OVERLAY or of a file that is included twice do. The current one then comes first.
func (p page) marked(r row, text string) g.Node {
	rank := func(id record.StatementID) int {
		if id == p.at {
			return -1
		}
		return int(id)
	}
	ids := slices.SortedFunc(slices.Values(r.statements), func(a, b record.StatementID) int {
		return cmp.Or(cmp.Compare(p.Statement(a).Start, p.Statement(b).Start), cmp.Compare(rank(a), rank(b)))
	})
	var nodes g.Group
	done := r.start
	for _, id := range ids {
		start, end := max(p.Statement(id).Start, done), min(p.Statement(id).End, r.end)
		if start < end {
			nodes, done = append(nodes, plain(text[done:start]), p.mark(id, text[start:end])), end
		}
	}
	return append(nodes, plain(text[done:r.end]))
}

func plain(text string) g.Node { return g.Text(display.PrintableText(text)) }

func (p page) mark(id record.StatementID, text string) g.Node {
	element := h.Span
	if id == p.at {
		element = h.Mark
	}
	return element(components.Classes{"step": true, "idle": p.IsIdle(id), "blamed": len(p.Complaints(id)) > 0}, view.OnClick(p.goTo(id)), plain(text))
}
