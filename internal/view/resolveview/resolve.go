// Package resolveview is the Resolve view: the left-to-right scan, step by step, with the sets E, U and D.
package resolveview

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/hazardview"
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
	msgOnlyWeak  = lang.M("Only weak references are left in U, and they need none.", "U 中只剩下弱引用，它们不需要定义。")
	msgUnneeded  = lang.M("The names left in U need none: each reference to them is weak, or is in a section that was later dropped.", "U 中剩下的名字不需要定义：对它们的引用要么是弱引用，要么位于后来被丢弃的节中。")
	msgLeftInU   = lang.M("The scan is over, and %s is still in U.", "扫描结束，但 %s 仍在 U 中。")
	msgClash     = lang.M("The scan is over, and %s has two strong definitions.", "扫描结束，但 %s 有两个强定义。")
	msgStopped   = lang.M("The link stopped here.", "链接在这里停止了。")
	msgMore      = lang.M("and %d more", "另有 %d 个")
)

// stepKey is how many steps of the scan are shown as taken.
var stepKey = view.NewKey[int]("step")

type page struct {
	*story.Story
	focus story.Focus
	// done is how many steps have been taken.
	done    int
	matches func(...string) bool
}

func render(s *story.Story) g.Node {
	box, matches := s.Filter("search", listing.Search)
	p := page{s, s.Focus(), min(max(stepKey.Or(s.Context, len(s.Steps)), 0), len(s.Steps)), matches}
	if s.Static {
		return p.staticPage()
	}
	return listing.Split(s.Context, g.Group{p.commandLine(), p.stepper(), hazardview.Fold(s.Context, false), p.sets(p.done-1, p.done), p.lists(box)}, p.details())
}

func goTo(done int) view.Action { return view.Set(stepKey.To(done)) }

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
				h.Aria("label", p.S(msgStepOf, p.done, last)), view.OnInput(stepKey.Store())),
			h.Span(h.Class("muted"), p.T(msgStepOf, p.done, last))),
		h.P(h.Class("sentence"), h.Aria("live", "polite"), sentence, g.Text(" "), g.Iff(p.done == last, p.ending))}
}

// ending says how the scan came out.
func (p page) ending() g.Node {
	if p.Reached == record.Scanning {
		return h.Strong(h.Class("failed"), p.T(msgStopped))
	}
	weak, neverNeeded := false, false
	for _, id := range p.Globals() {
		symbol := &p.Symbols[id]
		weak = weak || symbol.State == record.WeakUndefined
		if p.IsNeverNeeded(id) {
			neverNeeded = true
		} else if symbol.State == record.Undefined {
			return h.Strong(g.If(p.Reached < record.Completed, h.Class("failed")), p.HTML(story.Say(msgLeftInU, id)))
		}
		if slices.ContainsFunc(symbol.Mentions, func(m record.Mention) bool { return m.Rule == record.TwoStrong }) {
			return h.Strong(g.If(p.Reached < record.Completed, h.Class("failed")), p.HTML(story.Say(msgClash, id)))
		}
	}
	if neverNeeded {
		return g.Group{h.Strong(p.T(msgResolved)), g.Text(" "), p.T(msgUnneeded)}
	}
	return g.Group{h.Strong(p.T(msgResolved)), g.Text(" "), g.If(weak, p.T(msgOnlyWeak))}
}
