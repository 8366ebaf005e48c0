// Package sizeview is the Size view: a treemap of the last link or of a saved record, why each part is there, and
// what changed since another link.
package sizeview

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/ask"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/answer"
	"glasslink/internal/view/answerview"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// View is the Size view.
var View = view.View{ID: story.SizeView, Title: lang.M("Size", "大小"), Render: render, Prepare: closeRemoved, NeedsNoLink: showsRecord,
	Handlers: []view.Handler[*view.Acting]{view.On(story.SizeVerb, show), view.On(subjectVerb, chooseSubject), view.On(chooseVerb, choose), view.On(askVerb, askAbout)}}

var (
	msgSubject   = lang.M("Link to look at", "要查看的链接")
	msgLastLink  = lang.M("The last link", "最近一次链接")
	msgSaved     = lang.M("This is a saved record. It has none of the link's files, so only this view can show it.", "这是一份保存的链接记录。它不含那次链接的任何文件，所以只有这个视图能显示它。")
	msgNotAbove  = lang.M(" The result above is that of the last link.", "上方的结果属于最近一次链接。")
	msgDropOne   = lang.M("Or add a saved record, which a link under GLASSLINK_EXPLAIN=NAME.record writes.", "也可以添加一份保存的链接记录：链接时加上 GLASSLINK_EXPLAIN=名字.record 即可生成。")
	msgAsk       = lang.M("Why is it here, or not? Type a name, then Enter", "它为什么在（或不在）这里？输入名字后按回车")
	msgAskShort  = lang.M("Why is … here? Type a name", "……为什么在这里？输入名字")
	msgDivideBy  = lang.M("Divide by", "划分方式")
	msgMeasure   = lang.M("Bytes to count", "统计哪种字节")
	msgInFile    = lang.M("In the file", "文件中")
	msgInMemory  = lang.M("In memory", "内存中")
	msgWhere     = lang.M("Where you are in the output", "当前在输出文件中的位置")
	msgTotals    = lang.M("%s in the file, %s in memory", "文件中 %s，内存中 %s")
	msgSizes     = lang.M("Sizes", "各部分的大小")
	msgTotal     = lang.M("Total", "合计")
	msgBySection = lang.M("By section", "按节划分")
	msgBySymbol  = lang.M("By symbol", "按符号划分")

	divisions     = []ask.By{ask.ByLibrary, ask.ByMember, ask.BySection, ask.BySymbol, ask.ByTemplate}
	divisionWords = []lang.Message{lang.M("Library", "库"), lang.M("Member", "成员"), lang.M("Section", "节"), lang.M("Symbol", "符号"), lang.M("Template", "模板")}
)

// How to divide and what to compare with outlast a link. The rest is of one link, or of one record.
var (
	byKey, orderKey = view.LastingKey[string]("size.by"), view.LastingKey[string]("size.order")
	againstKey      = view.LastingKey[string]("size.against")

	recordKey                  = view.NewKey[string](story.SizeRecordKey) // the saved record's name, or "" for the last link
	wayKey, focusKey, askedKey = view.NewKey[string]("way"), view.NewKey[string]("focus"), view.NewKey[string]("asked")
	staysKey, chosenForKey     = view.NewKey[bool]("stays"), view.NewKey[string]("for") // see choosing, and isChoiceCurrent
)

var subjectVerb = view.NewVerb[view.Typed]("size-subject", view.Shows)

func chooseSubject(a *view.Acting, name view.Typed) {
	a.State = view.State{}
	a.Set(recordKey.To(view.Unprint(name.Value, a.Files)))
}

func show(a *view.Acting, s story.Sizing) {
	if s.Record != "" || s.Record != recordKey.Get(a.Context) {
		chooseSubject(a, view.Typed{Value: s.Record})
	}
	a.Set(againstKey.Unset())
	if s.Compares {
		a.Set(againstKey.To(previousLink))
	}
	a.Desk.Show("", story.SizeView)
}

// shownRecord gives the saved record that the reader chose or, if there is no link, the first that there is.
func shownRecord(c *view.Context) (_ view.File, found bool) {
	records := Records(c.Files)
	if i := slices.IndexFunc(records, func(f view.File) bool { return f.Name == recordKey.Get(c) }); i >= 0 {
		return records[i], true
	}
	if len(records) > 0 && c.Link == nil && !c.LinkComing {
		return records[0], true
	}
	return view.File{}, false
}

func showsRecord(c *view.Context) bool {
	_, found := shownRecord(c)
	return found
}

// A page is one drawing of the view.
type page struct {
	answerview.Pen
	*subject
	focus focus
	level *level // nil unless the treemap is shown
}

// pageOf gives false if there is nothing that can be asked about. The page may then have a subject with a problem.
func pageOf(c *view.Context) (p *page, ok bool) {
	p = &page{Pen: answerview.Pen{Context: c}}
	if f, found := shownRecord(c); found {
		p.subject = open(c, f)
	} else if s := story.Of(c); s != nil && c.UnlinkedNote() == nil {
		p.subject, p.Story = lastLink(c), s
	}
	p.Choose, p.Hue = p.chooseNamed, p.hueIn
	return p, p.subject != nil && p.problem == nil
}

func (p *page) teller() answer.Teller { return answer.Teller{Link: p.subject.Link, All: true} }

// hueIn colours a file that is not of the last link. Beside that link, it has the colour of its name.
func (p *page) hueIn(l *ask.Link, file graph.FileID) string {
	switch {
	case p.Story != nil:
		return p.Colour(l.FileName(file))
	case l == p.subject.Link:
		return p.hue(file)
	}
	return "file-other"
}

func render(c *view.Context) g.Node {
	p, ok := pageOf(c)
	switch {
	case p.subject == nil:
		return h.Div(h.Class("stack"), p.subjects(), story.Render(nil)(c), g.If(c.Link == nil, h.P(h.Class("empty"), c.T(msgDropOne))))
	case !ok:
		return h.Div(h.Class("stack"), p.subjects(), p.problemOf(p.subject))
	case c.Static:
		return p.staticPage()
	}
	p.focus = p.findFocus()
	by, order := divisions[max(slices.Index(divisions, ask.By(byKey.Get(c))), 0)], ask.InFile
	if orderKey.Get(c) == string(ask.InMemory) {
		order = ask.InMemory
	}
	olderLinks, against := p.olderLinks()
	var controls, picture, table g.Node
	switch {
	case against != "":
		controls, picture = p.divisionSwitch(by), h.Section(h.ID("size-changes"), h.Class("stack"), p.changes(against, by))
	case p.Reached == record.Completed:
		p.level = p.findLevel(by, order)
		controls, picture, table = g.Group{p.divisionSwitch(by), p.orderSwitch(order)}, g.Group{p.crumbs(p.level), p.treemap(p.level)}, p.table(p.level)
	}
	return h.Div(h.Class("stack size-room"),
		h.Div(h.Class("row"), g.If(p.Story == nil, view.Reveal("record "+display.Printable(p.saved.Name))), p.subjects(), p.askBox(), olderLinks),
		g.If(p.Story == nil, h.P(h.Class("muted"), p.T(msgSaved), g.If(c.Link != nil, p.T(msgNotAbove)))), g.If(against == "", p.Blocks("caveats", p.teller().Caveats()...)),
		g.If(controls != nil, h.Div(h.Class("row"), controls)),
		h.Div(g.If(picture != nil, h.Class("size-panes")), h.Div(h.Class("stack"), picture), p.card(), g.If(table != nil, h.Div(h.Class("stack"), table))))
}

func (p *page) problemOf(s *subject) g.Node {
	return h.P(h.Class("note"), h.Role("alert"), g.Text(s.problem.In(p.Lang)))
}

// subjects is the list of the last link and the saved records, if there are any of those.
func (p *page) subjects() g.Node {
	records := Records(p.Context.Files)
	return g.If(len(records) > 0 && !p.Static, h.Select(h.ID("size-subject"), h.Aria("label", p.S(msgSubject)), view.OnInput(subjectVerb.Plain()),
		g.If(p.Context.Link != nil, option("", p.S(msgLastLink), p.subject == nil || p.Story != nil)),
		g.Map(records, func(f view.File) g.Node {
			return option(f.Name, listing.Shorten(f.Name, 40), p.subject != nil && p.saved.Name == f.Name)
		})))
}

func option(value, label string, isChosen bool) g.Node {
	return h.Option(h.Value(display.Printable(value)), g.If(isChosen, h.Selected()), g.Text(label))
}

func (p *page) askBox() g.Node {
	return h.Input(h.ID("size-ask"), h.Type("text"), h.Class("filter"), h.Placeholder(p.S(msgAskShort)), h.Aria("label", p.S(msgAsk)), h.Title(p.S(msgAsk)),
		g.Attr("spellcheck", "false"), g.Attr("autocapitalize", "off"), g.Attr("enterkeyhint", "search"), view.OnEnter(askVerb.Plain()))
}

func (p *page) switchButton(label lang.Message, isPressed bool, changes ...view.Change) g.Node {
	return h.Button(h.Type("button"), h.Aria("pressed", strconv.FormatBool(isPressed)), view.OnClick(view.Set(changes...)), p.T(label))
}

// divisionSwitch goes back out to the whole output, divided in another way.
func (p *page) divisionSwitch(by ask.By) g.Node {
	var buttons g.Group
	for i, other := range divisions {
		buttons = append(buttons, p.switchButton(divisionWords[i], other == by,
			byKey.To(string(other)), wayKey.Unset(), staysKey.To(true), p.chosenFor(), p.keepFocus()))
	}
	return h.Div(h.Class("switch"), h.Role("group"), h.Aria("label", p.S(msgDivideBy)), buttons)
}

func (p *page) orderSwitch(order ask.Order) g.Node {
	return h.Div(h.Class("switch"), h.Role("group"), h.Aria("label", p.S(msgMeasure)),
		p.switchButton(msgInFile, order == ask.InFile, orderKey.To(string(ask.InFile))),
		p.switchButton(msgInMemory, order == ask.InMemory, orderKey.To(string(ask.InMemory))))
}

// keepFocus goes with a new value of chosenForKey, which must not bring back a choice that the selection has replaced.
func (p *page) keepFocus() view.Change {
	if p.isChoiceCurrent() {
		return focusKey.To(focusKey.Get(p.Context))
	}
	return focusKey.Unset()
}

// crumbs names each level from the whole output down to this one.
func (p *page) crumbs(l *level) g.Node {
	var items g.Group
	for at := l; at != nil; at = at.above {
		name := p.outputName()
		if at.above != nil {
			name = p.plain(p.label(at.of), 48)
		}
		// The last is a button too, so that the keyboard has a place to stay.
		items = slices.Insert(items, 0, h.Li(p.Jump(p.goTo(at.way, ""), g.If(at == l, h.Aria("current", "location")), view.ThenFocus(".crumbs [aria-current]"), g.Text(name))))
	}
	return h.Div(h.Class("row crumbs"), h.Role("group"), h.Aria("label", p.S(msgWhere)), h.Ol(items),
		h.Span(h.Class("muted"), p.HTML(answer.Say(msgTotals, answer.Bytes(l.total.File), answer.Bytes(l.total.Memory)))))
}

func (p *page) outputName() string {
	if p.Story != nil {
		return listing.Shorten(p.Context.Link.Output.Name, 48)
	}
	return listing.Shorten(p.Output, 48)
}

// table is that of glasslink size, with a row for each tile.
func (p *page) table(l *level) g.Node {
	rows := l.withLosses()
	asked := slices.Clone(rows)
	for i := range asked {
		if asked[i].Kind == leftOver {
			asked[i].Kind = ask.Padding
		}
	}
	table, notes := p.teller().SizeTable(ask.Sizes{Query: ask.Query{By: l.by, Order: l.order}, Total: l.total, Rows: asked})
	// The names come first here, so that a narrow screen has them in sight.
	last := len(table.Columns) - 1
	columns := slices.Concat(table.Columns[last:], table.Columns[:last])
	var drawn g.Group
	holder := p.shownHolder(l)
	for i, cells := range table.Rows {
		label := cells[last]
		if rows[i].Kind == leftOver {
			label = msgLeftOver
		}
		name := p.Jump(p.enter(l, rows[i]), g.If(l.wayInto(rows[i]) != nil, view.ThenFocus(".crumbs [aria-current]")), p.Inert(label))
		drawn = append(drawn, h.Tr(g.If(i == holder || p.isPart(rows[i]), h.Class("selected")), p.Cells(columns, append([]any{name}, cells[:last]...))))
	}
	total := h.Tr(h.Class("total"), p.Cells(columns, []any{msgTotal, l.total.File, l.total.Memory, nil, nil}))
	return g.Group{p.Pen.Table(msgSizes, columns, drawn, total), p.Blocks("notes", notes)}
}

// staticPage is the chapter of a saved explanation.
func (p *page) staticPage() g.Node {
	if p.Reached != record.Completed {
		return p.Sentences(answer.NoSizes().Sentences...)
	}
	draw := func(by ask.By) g.Node {
		l := p.top(by, ask.InFile)
		return h.Div(h.Class("stack"), p.treemap(l), p.table(l))
	}
	return h.Div(h.Class("stack"), draw(ask.ByLibrary),
		p.Fold("sections", false, p.T(msgBySection), func() g.Node { return draw(ask.BySection) }),
		p.Fold("symbols", false, p.T(msgBySymbol), func() g.Node { return draw(ask.BySymbol) }))
}
