// Package scriptview is the Script view: the linker script as it ran, a statement at a time.
package scriptview

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// View is the Script view.
var View = view.View{ID: story.ScriptView, Title: lang.M("Script", "链接脚本"), Render: story.Render(render), Prepare: prepare,
	Handlers: []view.Handler[*view.Acting]{view.On(story.StatementVerb, showStatement)}}

var (
	msgNotRun    = lang.M("The link stopped before the script ran.", "链接在执行脚本之前就停止了。")
	msgStart     = lang.M("Start", "开始")
	msgBack      = lang.M("Back", "上一步")
	msgForward   = lang.M("Next", "下一步")
	msgEnd       = lang.M("End", "结束")
	msgStepOf    = lang.M("Step %d of %d", "第 %d 步，共 %d 步")
	msgMainSteps = lang.M("Main steps", "主要步骤")
	msgEvery     = lang.M("Every statement", "每条语句")
)

type page struct {
	*story.Story
	focus story.Focus
	// at is the statement that has just run, or end once the script is over.
	at, end record.StatementID
	// isStop tells for each statement whether Back and Next stop at it.
	isStop []bool
}

func render(s *story.Story) g.Node {
	if s.Script == nil {
		return view.Empty(s.T(msgNotRun))
	}
	p := page{Story: s, focus: s.Focus(), end: record.StatementID(len(s.Script.Statements)), isStop: s.MainSteps()}
	if s.Static {
		p.at = p.end
		return p.savedPage()
	}
	p.at = current(s, p.focus)
	buttons, shown := p.Switch("show", "main", view.Choice{Value: "main", Label: p.T(msgMainSteps)}, view.Choice{Value: "all", Label: p.T(msgEvery)})
	for id := range p.end {
		p.isStop[id] = p.isStop[id] || shown == "all"
	}
	stops := p.stops()
	return h.Div(h.Class("split-room"), h.Div(h.Class("script-page"),
		p.stepper(stops, buttons), p.listing(stops), p.card(), p.memory()))
}

// stops lists the statements that the reader steps through, then the end. The current one is always among them.
func (p page) stops() (stops []record.StatementID) {
	for id := range p.end {
		if p.isStop[id] || id == p.at {
			stops = append(stops, id)
		}
	}
	return append(stops, p.end)
}

// moves gives the actions that go to the first stop, the one before, the one after and the last.
func (p page) moves(stops []record.StatementID) (first, back, next, last view.Action) {
	here := slices.Index(stops, p.at)
	return p.goTo(stops[0]), p.goTo(stops[max(here-1, 0)]), p.goTo(stops[min(here+1, len(stops)-1)]), p.goTo(p.end)
}

func (p page) stepper(stops []record.StatementID, buttons g.Node) g.Node {
	here := slices.Index(stops, p.at)
	first, back, next, last := p.moves(stops)
	return h.Div(h.Class("row stepper"), view.OnKey("ArrowLeft", back), view.OnKey("ArrowRight", next),
		p.Button(first, here > 0, p.T(msgStart)), p.Button(back, here > 0, p.T(msgBack)),
		p.Button(next, p.at < p.end, p.T(msgForward)), p.Button(last, p.at < p.end, p.T(msgEnd)),
		h.Span(h.Class("muted count"), h.Data("statement", strconv.Itoa(int(p.at))), p.T(msgStepOf, here+1, len(stops))), buttons)
}

var (
	msgAbout   = lang.M("A linker script is run from top to bottom. It gathers input sections into output sections, and gives each the address in the location counter, which is written as a dot.", "链接脚本从上到下执行。它把输入节汇集成输出节，并用位置计数器（写作一个点）给它们分配地址。")
	msgDefault = lang.M("This link has the default script, which ld --verbose prints. -T gives another.", "这次链接使用默认脚本，ld --verbose 可以打印它。用 -T 可以指定别的脚本。")
	msgMore    = lang.M("and %d more", "另有 %d 个")
	msgSteps   = lang.M("The steps of the script", "脚本的各个步骤")
)

func (p page) about() g.Node {
	which := g.If(p.Link.HasDefaultScript(), h.P(p.T(msgDefault)))
	if added := p.Additions(); added != nil {
		which = p.Paragraph(added...)
	}
	return g.Group{h.P(p.T(msgAbout)), which, g.If(p.IsMovable(), h.P(p.T(story.Relative)))}
}

// savedPage has no controls, so it gives the finished picture and then the main steps one after another.
func (p page) savedPage() g.Node {
	const mostSteps = 300
	stops := p.stops()
	stops = stops[:len(stops)-1]
	shown := stops[:min(len(stops), mostSteps)]
	return h.Div(h.Class("stack"), p.about(), p.memory(), p.Fold("steps", p.HasOwnScript(), p.T(msgSteps), func() g.Node {
		return h.Div(h.Class("stack"), g.Map(shown, func(id record.StatementID) g.Node {
			return h.Div(h.Class("card stack statement"), p.statement(id))
		}), g.If(len(stops) > len(shown), h.P(h.Class("muted"), p.T(msgMore, len(stops)-len(shown)))))
	}))
}
