package sizeview

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"glasslink/internal/ask"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/answer"
	"glasslink/internal/view/answerview"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// This file ties the treemap to the selection, both ways.

// A focus is what the view explains: a thing, or else a row that stands for no one thing. It may be neither.
type focus struct {
	ask.Thing
	kind ask.RowKind
	name string
}

func focusOn(row ask.Row) focus {
	if row.Name == "" && len(row.Things) == 1 {
		return focus{Thing: row.Things[0]}
	}
	return focus{kind: row.Kind, name: row.Name}
}

// encode writes a focus for the view's state. A thing's ID comes with a checksum, since the link may be replaced.
func (s *subject) encode(f focus) string {
	if f.Kind == "" {
		return "row " + string(f.kind) + " " + f.name
	}
	return fmt.Sprintf("%s %d %d", f.Kind, f.ID, crc32.ChecksumIEEE([]byte(s.identity(f.Thing))))
}

func (s *subject) decode(text string) (f focus) {
	if row, isRow := strings.CutPrefix(text, "row "); isRow {
		kind, name, _ := strings.Cut(row, " ")
		return focus{kind: ask.RowKind(kind), name: name}
	}
	_, _ = fmt.Sscan(text, &f.Kind, &f.ID) // what it leaves unread fails the check below
	count := map[ask.Kind]int{ask.Symbol: len(s.Symbols), ask.Section: len(s.Sections), ask.File: len(s.Files), ask.Output: len(s.Outputs)}[f.Kind]
	if f.ID < 0 || int(f.ID) >= count || s.encode(f) != text {
		return focus{}
	}
	return f
}

// findFocus gives what was chosen in this view, while the selection stays, and else the selection.
func (p *page) findFocus() focus {
	if text := focusKey.Get(p.Context); text != "" && p.isChoiceCurrent() {
		return p.decode(text)
	}
	if p.Story == nil || p.Static {
		return focus{}
	}
	at := p.Story.Focus()
	if isBytes := p.Selection.Kind == selection.Byte || p.Tie != nil && p.Tie.IsCode; isBytes && at.Relocation != record.None {
		// The bytes count for the function that they are in, and not for the one that they refer to.
		offset := p.Story.RelocationsOf(at.Section)[at.Relocation].Offset
		at.Symbol = record.None
		if section := answerview.ThingOf(p.Story, at); section.Kind == ask.Section {
			return focus{Thing: p.HolderAt(graph.SectionID(section.ID), offset)}
		}
	}
	if thing := answerview.ThingOf(p.Story, at); thing.Kind != "" || at.Output == record.None {
		return focus{Thing: thing}
	}
	return focus{kind: ask.RowKind(ask.BySection), name: p.Story.Outputs[at.Output].Name}
}

// isChoiceCurrent tells whether the selection is still the one with which the reader last chose something here.
// A saved record has no part in the selection.
func (p *page) isChoiceCurrent() bool {
	return p.Story == nil || chosenForKey.Get(p.Context) == p.Stamp()
}

// chosenFor notes that a choice is made with the present selection. One in a saved record is not, so that it does
// not pass to the last link if the record is removed.
func (p *page) chosenFor() view.Change {
	if p.Story == nil {
		return chosenForKey.Unset()
	}
	return chosenForKey.To(p.Stamp())
}

// selectionOf gives the selection that stands for a focus in the other views, if there is one.
func (p *page) selectionOf(f focus) view.Selection {
	switch {
	case p.Story == nil:
	case f.Kind == ask.Output:
		return p.selectionOf(focus{kind: ask.RowKind(ask.BySection), name: p.RawName(f.Thing)})
	case f.Kind != "":
		return answerview.SelectionOf(p.Story, f.Thing)
	case f.kind == ask.RowKind(ask.BySection) || f.kind == ask.Table || f.kind == ask.Compressed:
		if id := slices.IndexFunc(p.Story.Outputs, func(o record.Output) bool { return o.Name == f.name }); id >= 0 {
			return p.Story.SelectOutput(record.OutputID(id))
		}
	}
	return view.Selection{}
}

// choosing is a focus as encode writes it, or "" to keep the one that there is. Way leads to the level to show. Without
// Stays, that is wherever the focus can be seen.
type choosing struct {
	Focus, Way string
	Stays      bool
}

var (
	chooseVerb = view.NewVerb[choosing]("size-choose", view.Shows)
	askVerb    = view.NewVerb[view.Typed]("size-ask", view.Shows)
)

func (p *page) goTo(way []string, chosen string) view.Action {
	return chooseVerb.With(choosing{chosen, strings.Join(way, " "), true})
}

func (p *page) chooseNamed(n answer.Named) (view.Action, bool) {
	if n.Link != p.subject.Link {
		return view.Action{}, false
	}
	return chooseVerb.With(choosing{Focus: p.encode(focus{Thing: n.Thing}), Way: wayKey.Get(p.Context)}), true
}

func choose(a *view.Acting, c choosing) {
	p, ok := pageOf(a.Context)
	if !ok {
		return
	}
	if c.Focus != "" || !p.isChoiceCurrent() {
		a.Set(focusKey.To(c.Focus), askedKey.Unset())
	}
	f := p.decode(c.Focus)
	if f.Kind == ask.Output { // only this division has a tile for it, and .bss has one only in memory
		a.Set(byKey.To(string(ask.BySection)))
		if size := p.subject.Outputs[f.ID].Size; size.File == 0 && size.Memory > 0 {
			a.Set(orderKey.To(string(ask.InMemory)))
		} else if size.Memory == 0 {
			a.Set(orderKey.To(string(ask.InFile)))
		}
		c.Way = ""
	}
	if chosen := p.selectionOf(f); chosen.Kind != selection.Nothing {
		a.Selection, a.Tie = chosen, nil
	}
	a.Set(wayKey.To(c.Way), staysKey.To(c.Stays), p.chosenFor())
}

func askAbout(a *view.Acting, name view.Typed) {
	p, ok := pageOf(a.Context)
	if !ok {
		return
	}
	name.Value = strings.TrimSpace(name.Value)
	var first focus
	if found := p.find(name.Value).things; len(found) > 0 {
		first.Thing = found[0]
	}
	choose(a, choosing{Focus: p.encode(first), Way: wayKey.Get(a.Context)})
	a.Set(askedKey.To(name.Value))
}

// is tells whether a row stands for just the focus.
func (p *page) is(row ask.Row) bool {
	other := focusOn(row)
	if p.focus.Kind == ask.Output {
		return row.Name == p.RawName(p.focus.Thing) && (row.Kind == ask.RowKind(ask.BySection) || row.Kind == ask.Table || row.Kind == ask.Compressed)
	}
	if p.focus.kind == ask.RowKind(ask.BySection) && (row.Kind == ask.Table || row.Kind == ask.Compressed) {
		other.kind = p.focus.kind
	}
	return other == p.focus || other.Kind != "" && p.AreAliases(other.Thing, p.focus.Thing)
}

// holder gives the index of the row that is the focus or has its bytes, or -1.
func (p *page) holder(rows []ask.Row) int {
	if i := slices.IndexFunc(rows, p.is); i >= 0 || p.focus.Kind == "" {
		return i
	}
	section := p.SectionOf(p.focus.Thing)
	if p.focus.Kind != ask.File && (section == graph.None || p.subject.Sections[section].Output == graph.None) {
		return -1
	}
	enclosing := p.enclosing(p.focus.Thing)
	return slices.IndexFunc(rows, func(row ask.Row) bool {
		if row.Kind == ask.Table {
			return section != graph.None && p.subject.Sections[section].File == graph.None && row.Name == p.subject.Outputs[p.subject.Sections[section].Output].Name
		}
		return slices.ContainsFunc(row.Things, func(t ask.Thing) bool { return slices.Contains(enclosing, t) || p.AreAliases(t, p.focus.Thing) })
	})
}

// isPart tells whether a row is one thing inside the focus, as a function is inside a selected file.
func (p *page) isPart(row ask.Row) bool {
	thing := focusOn(row).Thing
	return p.focus.Kind != "" && thing.Kind != "" && slices.Contains(p.enclosing(thing), p.focus.Thing)
}

// findLevel gives the level that the reader went to. After a new selection it is the nearest at which that can be seen.
func (p *page) findLevel(by ask.By, order ask.Order) *level {
	start := p.top(by, order).follow(strings.Fields(wayKey.Get(p.Context)))
	if staysKey.Get(p.Context) && p.isChoiceCurrent() || p.focus == (focus{}) {
		return start
	}
	l := start
	for l != nil && p.holder(l.all) < 0 {
		l = l.above
	}
	if l == nil {
		return start
	}
	for {
		i := p.holder(l.all)
		switch {
		case i < 0:
			return l
		case i >= rowsAtOnce && len(l.all) > len(l.rows):
			l = l.from(i - i%rowsAtOnce)
		case p.is(l.all[i]) || l.finer(l.all[i]) == "" || slices.ContainsFunc(l.tiles()[i].inner, func(t tile) bool { return p.is(t.Row) }):
			return l
		default:
			l = l.inside(l.all[i])
		}
	}
}
