// Package resolve is the Resolve view: the left-to-right scan, step by step, with the sets E, U and D.
package resolve

import (
	"cmp"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/view"
	"glasslink/internal/view/lang"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// View is the Resolve view.
var View = view.View{ID: story.ResolveView, Title: lang.M("Resolve", "符号解析"), Render: story.Render(render)}

var (
	msgInputs    = lang.M("The inputs, left to right", "各个输入（从左到右）")
	msgStart     = lang.M("Start", "开始")
	msgBack      = lang.M("Back", "上一步")
	msgForward   = lang.M("Next", "下一步")
	msgEnd       = lang.M("End", "结束")
	msgStepOf    = lang.M("Step %d of %d", "第 %d 步，共 %d 步")
	msgBeginning = lang.M("The linker reads its inputs once, from left to right. E, U and D start empty.", "链接器从左到右把输入读一遍。E、U、D 一开始都是空的。")
	msgResolved  = lang.M("The scan is over, and every name that is needed has a definition.", "扫描结束，每个需要的名字都有了定义。")
	msgLeftInU   = lang.M("The scan is over, and nothing defines %s.", "扫描结束，但没有任何文件定义 %s。")
	msgClash     = lang.M("The scan is over, and %s has two strong definitions.", "扫描结束，但 %s 有两个强定义。")
	msgStopped   = lang.M("The link stopped here.", "链接在这里停止了。")
	msgEmptySet  = lang.M("empty", "空")
	msgMore      = lang.M("and %d more", "另有 %d 个")
	msgNew       = lang.M("new", "新增")
	msgLeft      = lang.M("now defined", "已获得定义")
	msgWeak      = lang.M("weak", "弱")
)

// mostInSet is how many members of a set are named.
const mostInSet = 18

type page struct {
	*story.Story
	focus story.Focus
	// done is how many steps have been taken.
	done    int
	matches func(...string) bool
}

func render(s *story.Story) g.Node {
	box, matches := s.Filter("search", listing.Search)
	p := page{s, s.Focus(), min(max(s.State.Int("step", len(s.Steps)), 0), len(s.Steps)), matches}
	if s.Static {
		return p.whole()
	}
	return listing.Split(s.Context, g.Group{p.commandLine(), p.stepper(), p.sets(p.done-1, p.done), p.lists(box)}, p.details())
}

func goTo(done int) view.Action { return view.Set("step", strconv.Itoa(done)) }

// commandLine is a button for each input, which shows the sets as they were after it.
func (p page) commandLine() g.Node {
	turns := p.Turns()
	from, to, pager := p.Window("turns", len(turns), 40, slices.IndexFunc(turns, func(t story.Turn) bool { return p.done <= t.To }))
	return g.Group{h.Div(h.Class("turns"), h.Role("group"), h.Aria("label", p.S(msgInputs)), g.Map(turns[from:to], func(t story.Turn) g.Node {
		class := "chip " + p.Hue(t.File)
		if p.done <= t.From {
			class += " ahead"
		}
		return h.Button(h.Type("button"), h.Class(class), g.If(t.From < p.done && p.done <= t.To, h.Aria("current", "step")),
			view.OnClick(goTo(t.To)), g.Text(listing.Shorten(t.Word, 28)))
	})), pager}
}

func (p page) stepper() g.Node {
	last := len(p.Steps)
	sentence := p.T(msgBeginning)
	if p.done > 0 {
		sentence = p.HTML(p.Step(p.done - 1))
	}
	return g.Group{
		h.Div(h.Class("row stepper"),
			p.Button(goTo(0), p.done > 0, p.T(msgStart)),
			p.Button(goTo(p.done-1), p.done > 0, p.T(msgBack)),
			p.Button(goTo(p.done+1), p.done < last, p.T(msgForward)),
			p.Button(goTo(last), p.done < last, p.T(msgEnd)),
			h.Input(h.Type("range"), h.ID("step"), h.Min("0"), h.Max(strconv.Itoa(last)), h.Value(strconv.Itoa(p.done)),
				h.Aria("label", p.S(msgStepOf, p.done, last)), view.OnInput(view.Store("step"))),
			h.Span(h.Class("muted"), p.T(msgStepOf, p.done, last))),
		h.P(h.Class("sentence"), h.Aria("live", "polite"), sentence, g.Text(" "), g.Iff(p.done == last, p.ending))}
}

// ending says how the scan came out.
func (p page) ending() g.Node {
	if p.Reached == record.Scanning {
		return h.Strong(h.Class("failed"), p.T(msgStopped))
	}
	for _, id := range p.Globals() {
		symbol := &p.Symbols[id]
		if symbol.State == record.Undefined {
			return h.Strong(g.If(p.Reached < record.Completed, h.Class("failed")), p.HTML(story.Say(msgLeftInU, id)))
		}
		if slices.ContainsFunc(symbol.Mentions, func(m record.Mention) bool { return m.Rule == record.TwoStrong }) {
			return h.Strong(h.Class("failed"), p.HTML(story.Say(msgClash, id)))
		}
	}
	return h.Strong(p.T(msgResolved))
}

// sets draws E, U and D after the first done steps, marking what changed since step since.
func (p page) sets(since, done int) g.Node {
	sets := p.SetsAfter(done)
	joined, before := map[record.FileID]bool{}, map[record.SymbolID]record.State{}
	var left []record.SymbolID
	for i := max(since, 0); i < done; i++ {
		joined[p.Steps[i].File] = story.Joins(&p.Steps[i])
		for _, change := range p.Steps[i].Changes {
			if _, seen := before[change.Symbol]; !seen {
				before[change.Symbol] = change.From
				if story.IsUndefined(change.From) && !story.IsUndefined(sets.States[change.Symbol]) {
					left = append(left, change.Symbol)
				}
			}
		}
	}
	file := func(id record.FileID) member {
		return member{id, joined[id], p.RankOf(id) == story.Own, p.File(id).Name, nil}
	}
	symbol := func(id record.SymbolID) member {
		_, changed := before[id]
		m := member{id, changed, p.SymbolRank(id) == story.Own, p.Symbols[id].Name, nil}
		if state := sets.States[id]; state == record.WeakUndefined || state == record.Weak || state == record.Common {
			m.note = h.Span(h.Class("badge"), g.If(state != record.Common, p.T(msgWeak)), g.If(state == record.Common, g.Text("COMMON")))
		}
		return m
	}
	gone := g.Map(p.OwnFirst(left)[:min(len(left), mostInSet/3)], func(id record.SymbolID) g.Node {
		return h.Li(h.Del(p.HTML(id)), h.Span(h.Class("unseen"), p.T(msgLeft)))
	})
	return h.Div(h.Class("sets"),
		p.set("E", story.SetE, members(sets.E, file), nil),
		p.set("U", story.SetU, members(sets.U, symbol), gone),
		p.set("D", story.SetD, members(sets.D, symbol), nil))
}

// A member is one file or symbol of a set.
type member struct {
	id       any
	new, own bool
	name     string
	note     g.Node
}

// interest ranks the members of a set that is too large to show whole.
func (m member) interest() int {
	interest := 0
	if m.own {
		interest += 2
	}
	if m.new {
		interest++
	}
	return interest
}

func members[ID any](ids []ID, describe func(ID) member) []member {
	list := make([]member, len(ids))
	for i, id := range ids {
		list[i] = describe(id)
	}
	return list
}

func (p page) set(letter string, about lang.Message, all []member, gone g.Node) g.Node {
	size := len(all)
	all = slices.DeleteFunc(all, func(m member) bool { return !p.matches(m.name) })
	shown := all
	if len(all) > mostInSet {
		slices.SortStableFunc(all, func(a, b member) int { return cmp.Compare(b.interest(), a.interest()) })
		shown = all[:mostInSet]
	}
	return h.Div(h.Class("card set set-"+letter),
		h.H3(h.Span(h.Class("letter"), g.Text(letter)), h.Span(h.Class("muted"), p.T(about)), h.Span(h.Class("badge"), g.Text(strconv.Itoa(size)))),
		h.Ul(h.Class("names"), g.Map(shown, func(m member) g.Node {
			return h.Li(g.If(m.new, h.Class("new")), p.HTML(m.id), m.note, g.If(m.new, h.Span(h.Class("unseen"), p.T(msgNew))))
		}), gone,
			g.If(size == 0, h.Li(h.Class("muted"), p.T(msgEmptySet))),
			g.If(len(all) > len(shown), h.Li(h.Class("muted"), p.T(msgMore, len(all)-len(shown))))))
}
