package frame

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/examples"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view"
)

var (
	msgLessonNumber = lang.M("Lesson %d: %s", "第 %d 课：%s")
	msgTry          = lang.M("Try", "试一试")
)

func lessonPanel(c *view.Context, p *Page) g.Node {
	name := display.Printable(p.Example.Title.In(c.Lang))
	if _, number := examples.UnitOf(p.Example.ID); number > 0 && p.Lesson.Step > 0 {
		name = c.S(msgLessonNumber, number, name)
	}
	title := h.H2(h.ID("example"), h.Data("open", p.Example.ID), g.Text(name))
	if p.Lesson.Step > 0 {
		return g.Group{title, lessonStep(c, p)}
	}
	return g.Group{
		title,
		h.P(h.Class("intro"), view.Prose(p.Example.Intro.In(c.Lang))),
		startButtons(c, p),
		g.If(len(p.Example.Commands) > 1, g.Group{
			h.H2(c.T(msgTry)),
			h.Ol(h.Class("tries"), g.Map(p.Example.Commands, func(command examples.Command) g.Node {
				return h.Li(h.Button(h.Type("button"), g.If(command.Line == p.Command.Line, h.Aria("current", "true")),
					view.OnClick(view.Run(command.Line)), view.Words(command.Line)))
			})),
		}),
	}
}
