// Package relocate is the Relocate view: each relocation entry, worked from formula to bytes.
package relocate

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// View is the Relocate view.
var View = view.View{ID: story.RelocateView, Title: lang.M("Relocate", "重定位"), Render: story.Render(render), Prepare: prepare}

// The list that is shown, and the selection for which it was chosen.
var scopeKey, scopeForKey = view.NewKey[string]("scope"), view.NewKey[string]("scope.for")

var (
	msgScope       = lang.M("Which relocations to list", "列出哪些重定位条目")
	msgOwn         = lang.M("Your code and data (%d)", "你的代码和数据（%d）")
	msgSystem      = lang.M("Start-up code and libraries (%d)", "启动代码和库（%d）")
	msgDescribing  = lang.M("Unwinding and debugging (%d)", "栈展开和调试信息（%d）")
	msgDropped     = lang.M("Not in the output, so not applied (%d)", "不在输出中，未处理（%d）")
	msgSomeDropped = lang.M("%d, and %d dropped", "%d，另有 %d 个已丢弃")
	msgLoader      = lang.M("Left for load time (%d)", "留到加载时（%d）")
	msgReferences  = lang.M("References to %s (%s)", "对 %s 的引用（%s）")
	msgOfLine      = lang.M("Line %d of %s (%s)", "%[2]s 第 %[1]d 行（%[3]s）")
	msgEntries     = lang.M("Relocation entries", "重定位条目")
	msgNone        = lang.M("There are no such relocations in this link.", "这次链接中没有这类重定位条目。")
	msgResult      = lang.M("Result", "结果")
	msgOmitted     = lang.M("%d more are not shown here; the JSON form has them all.", "另有 %d 个未在此显示；JSON 格式中有全部条目。")
	msgAtLoadTime  = lang.M("What happens", "届时的处理")
)

const (
	rowsAtOnce = 30
	mostInFile = 200 // relocations worked in a saved page
)

// An entry names one relocation of an input.
type entry struct {
	section record.SectionID
	index   int
}

// A scope is one of the lists that the reader can choose.
type scope struct {
	id      string
	label   string
	entries []entry
}

type page struct {
	*story.Story
	focus story.Focus
}

// prepare stores the list that a new selection led to as the reader's choice, so that it stays open for the
// next selection.
func prepare(a *view.Acting) {
	if s := story.Of(a.Context); s != nil && scopeForKey.Get(a.Context) != a.Stamp() {
		p := page{s, s.Focus()}
		a.Set(scopeKey.To(p.choose(append(p.scopes(), scope{id: "loader"})).id), scopeForKey.To(a.Stamp()))
	}
}

func render(s *story.Story) g.Node {
	p := page{s, s.Focus()}
	scopes, forLoader := p.scopes(), p.ForLoader()
	if s.Static {
		return p.staticPage(scopes, forLoader)
	}
	scopes = append(scopes, scope{id: "loader", label: p.S(msgLoader, len(forLoader))})
	chosen := p.choose(scopes)
	box, matches := p.Filter("search", listing.Search)
	controls := h.Div(h.Class("row"), h.Select(h.ID("scope"), h.Aria("label", p.S(msgScope)), view.OnInput(scopeKey.Store()),
		g.Map(scopes, func(option scope) g.Node {
			return h.Option(h.Value(option.id), g.If(option.id == chosen.id, h.Selected()), g.Text(option.label))
		})), box)
	if chosen.id == "loader" {
		return h.Div(h.Class("stack"), controls, p.loaderTable(slices.DeleteFunc(forLoader, func(r *objfile.Relocation) bool {
			return !matches(p.Output().Reference(r), p.Output().Referent(r), p.Output().RelocationName(r.Type))
		})))
	}
	entries := chosen.entries
	if p.Filtering("search") {
		entries = p.search(entries, matches)
	}
	if len(entries) == 0 {
		return h.Div(h.Class("stack"), controls, view.Empty(p.T(msgNone)))
	}
	selected := max(slices.IndexFunc(entries, p.isFocused), 0)
	return h.Div(h.Class("split-room"), h.Div(h.Class("worked"),
		h.Div(h.Class("stack"), controls, p.list(entries, selected)),
		h.Div(h.Class("card stack working"), p.working(entries[selected]))))
}

// isFocused reports whether an entry is the selected one, or lies in the selected section or file.
func (p page) isFocused(e entry) bool {
	switch {
	case p.focus.Relocation != record.None:
		return e == entry{p.focus.Section, p.focus.Relocation}
	case p.Selection.Kind == selection.Symbol:
		return false
	case p.focus.Section != record.None:
		return e.section == p.focus.Section
	}
	return p.Sections[e.section].File == p.focus.File
}

// scopes sorts the entries into lists. It needs only their number, so no arithmetic is done for it.
func (p page) scopes() []scope {
	var own, system, describing, dropped []entry
	for _, file := range p.Included() {
		for _, id := range p.File(file).Sections {
			if id == record.None {
				continue
			}
			list := &system
			if p.LacksBytes(id) {
				list = &dropped
			} else if story.IsBookkeeping(&p.Sections[id]) {
				list = &describing
			} else if p.RankOf(file) == story.Own {
				list = &own
			}
			for i := range p.Sections[id].Relocations {
				*list = append(*list, entry{id, i})
			}
		}
	}
	scopes := []scope{{"own", p.S(msgOwn, len(own)), own}, {"system", p.S(msgSystem, len(system)), system},
		{"describing", p.S(msgDescribing, len(describing)), describing}}
	if len(dropped) > 0 {
		scopes = append(scopes, scope{"dropped", p.S(msgDropped, len(dropped)), dropped})
	}
	if symbol := p.subject(); symbol != record.None {
		found := p.references(symbol, slices.Concat(own, system, describing, dropped))
		scopes = slices.Insert(scopes, 0, scope{"references", p.S(msgReferences, listing.Shorten(p.Text(symbol), 24), p.count(found)), found})
	}
	if p.Tie != nil && (p.Tie.IsCode || len(p.Tie.Relocations) > 0) {
		found := slices.DeleteFunc(slices.Concat(own, dropped), func(e entry) bool {
			return !slices.Contains(p.Tie.Relocations, p.SelectRelocation(e.section, e.index))
		})
		scopes = slices.Insert(scopes, 0, scope{"line", p.S(msgOfLine, p.Tie.Line.Index, p.Tie.Line.File, p.count(found)), found})
	}
	return scopes
}

// count gives the length of a list, in which the entries that were dropped are counted apart.
func (p page) count(entries []entry) string {
	dropped := 0
	for _, e := range entries {
		if p.RelocationsOf(e.section)[e.index].Outcome == record.Dropped {
			dropped++
		}
	}
	if dropped == 0 {
		return strconv.Itoa(len(entries))
	}
	return p.S(msgSomeDropped, len(entries)-dropped, dropped)
}

// subject is the symbol whose references can be listed. It is the selected symbol, and stays the same while
// the reader selects its references in that list.
func (p page) subject() record.SymbolID {
	if p.Selection.Kind == selection.Symbol || p.focus.Relocation != record.None && scopeKey.Get(p.Context) == "references" {
		return p.focus.Symbol
	}
	return record.None
}

func (p page) references(symbol record.SymbolID, entries []entry) []entry {
	mentioned := map[record.FileID]bool{}
	for _, m := range p.Symbols[symbol].Mentions {
		mentioned[m.File] = true
	}
	return slices.DeleteFunc(entries, func(e entry) bool {
		return !mentioned[p.Sections[e.section].File] || p.RelocationsOf(e.section)[e.index].Symbol != symbol
	})
}

func (p page) search(entries []entry, matches func(...string) bool) []entry {
	var found []entry
	last, wholeSection := record.SectionID(record.None), false
	for _, e := range entries {
		if e.section != last {
			last, wholeSection = e.section, matches(p.Text(e.section), p.Sections[e.section].Name)
		}
		if r := &p.RelocationsOf(e.section)[e.index]; wholeSection || matches(p.SymbolName(r.Symbol), r.TypeName) {
			found = append(found, e)
		}
	}
	return found
}

// choose keeps the reader's list until something outside it is selected.
func (p page) choose(scopes []scope) scope {
	chosen := slices.IndexFunc(scopes, func(s scope) bool { return s.id == scopeKey.Get(p.Context) })
	holdsFocus := func(s scope) bool {
		if scopes[0].id == "line" {
			return s.id == "line"
		}
		if p.Selection.Kind == selection.Relocation && p.Selection.File == p.Link.Output.Name {
			return s.id == "loader"
		}
		return s.id == "references" && p.Selection.Kind == selection.Symbol || slices.ContainsFunc(s.entries, p.isFocused)
	}
	if chosen < 0 || scopeForKey.Get(p.Context) != p.Stamp() && !holdsFocus(scopes[chosen]) {
		if holder := slices.IndexFunc(scopes, holdsFocus); holder >= 0 {
			chosen = holder
		}
	}
	if chosen < 0 {
		chosen = max(slices.IndexFunc(scopes, func(s scope) bool { return len(s.entries) > 0 }), 0)
	}
	return scopes[chosen]
}

func (p page) list(entries []entry, selected int) g.Node {
	from, to, pager := p.Window("page", len(entries), rowsAtOnce, selected)
	var rows g.Group
	for i := from; i < to; i++ {
		e := entries[i]
		if i == from || e.section != entries[i-1].section {
			rows = append(rows, h.Tr(h.Class("group"), h.Th(h.ColSpan("4"), g.Attr("scope", "colgroup"),
				p.FileChip(p.Sections[e.section].File), g.Text(" "), listing.ShortLabel(p.Sections[e.section].Name, 40))))
		}
		r, pick := &p.RelocationsOf(e.section)[e.index], view.Select(p.SelectRelocation(e.section, e.index))
		result := g.Text(story.Signed(r.Value))
		if r.Outcome != record.Applied {
			result = p.outcome(r)
		}
		rows = append(rows, h.Tr(g.If(i == selected || p.Tie != nil && slices.Contains(p.Tie.Relocations, p.SelectRelocation(e.section, e.index)), h.Class("selected")), view.OnClick(pick),
			listing.HexCell(r.Offset), h.Td(p.Jump(pick, view.Name(r.TypeName))),
			h.Td(listing.ShortLabel(p.SymbolName(r.Symbol), 18)), h.Td(h.Class("num"), result)))
	}
	return g.Group{p.Table(msgEntries, []lang.Message{listing.Offset, listing.Type, listing.Symbol, msgResult}, rows), pager}
}

func (p page) outcome(r *record.Relocation) g.Node {
	class := "badge"
	switch r.Outcome {
	case record.Applied:
		class += " good"
	case record.Unresolved, record.Overflowed, record.Refused:
		class += " bad"
	}
	return h.Span(h.Class(class), p.T(story.Outcomes[r.Outcome].Word))
}

func (p page) loaderTable(relocations []*objfile.Relocation) g.Node {
	if len(relocations) == 0 {
		return view.Empty(p.T(msgNone))
	}
	f := p.Output()
	selected := f.SelectedRelocation(p.Selection)
	from, to, pager := p.Window("loader", len(relocations), rowsAtOnce, slices.Index(relocations, selected))
	columns := []lang.Message{listing.Address, listing.Section, listing.Type, listing.Symbol, msgAddend, msgAtLoadTime}
	return g.Group{p.Table(msgEntries, columns, g.Map(relocations[from:to], func(r *objfile.Relocation) g.Node {
		name, symbol := f.RelocationName(r.Type), ""
		if s := f.SymbolOf(r); s != nil {
			symbol = s.Name
		}
		return listing.Row(p.Context, r == selected, listing.HexCell(r.Offset), listing.NameCell(f.Section(r.Target).Name),
			h.Td(p.Pick(f.SelectRelocation(r), view.Name(name))), h.Td(listing.ShortLabel(symbol, 32)),
			h.Td(h.Class("num"), g.Text(display.Hex(r.Addend))), h.Td(h.Class("prose task"), p.T(story.LoaderTask(name))))
	})), pager}
}

// staticPage works the student's own relocations one after another, for a saved page.
func (p page) staticPage(scopes []scope, forLoader []*objfile.Relocation) g.Node {
	own := scopes[0].entries
	shown := own[:min(len(own), mostInFile)]
	omitted := len(own) - len(shown) + len(scopes[1].entries) + len(scopes[2].entries)
	var unapplied g.Node
	if last := scopes[len(scopes)-1]; last.id == "dropped" {
		unapplied = h.P(h.Class("muted"), p.T(story.Unapplied, len(last.entries)))
	}
	return h.Div(h.Class("stack"),
		h.Div(h.Class("columns"), g.Map(shown, func(e entry) g.Node { return h.Div(h.Class("card stack working"), p.working(e)) })),
		unapplied,
		g.If(omitted > 0, h.P(h.Class("muted"), p.T(msgOmitted, omitted))),
		g.If(len(forLoader) > 0, p.Fold("loader", len(forLoader) <= rowsAtOnce, p.T(msgLoader, len(forLoader)), func() g.Node {
			return p.loaderTable(forLoader[:min(len(forLoader), mostInFile)])
		})))
}
