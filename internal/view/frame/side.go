package frame

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/internal/view"
)

var (
	msgExample = lang.M("Example", "示例")
	msgTry     = lang.M("Try", "试一试")
)

func lessonPanel(c *view.Context, p *Page) g.Node {
	chooser := g.Group{
		h.H2(h.Label(h.For("example"), c.T(msgExample))),
		h.Select(h.ID("example"), view.OnInput(ExampleVerb.Plain()), desks(c, p)),
	}
	if p.Lesson.Step > 0 {
		return append(chooser, lessonStep(c, p))
	}
	return g.Group{
		chooser,
		h.P(h.Class("intro"), g.Text(p.Example.Intro.In(c.Lang))),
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
