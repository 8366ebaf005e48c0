package course

import (
	"strconv"

	"github.com/yuin/goldmark/ast"
	g "maragu.dev/gomponents"
	"maragu.dev/gomponents/components"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/view"
)

var (
	msgPrediction = lang.M("Your prediction", "你的预测")
	msgRight      = lang.M("right", "正确")
	msgWrong      = lang.M("not so", "不对")
)

// prediction draws a button for each choice. Once the answer shows, each has its reason under it.
func (p *painter) prediction(choices []lesson.Choice) g.Node {
	var nodes g.Group
	prediction, revealed := p.predictions, p.Progress.Revealed
	p.predictions++
	for i, choice := range choices {
		picked := i+1 == p.Progress.Picked(prediction)
		nodes = append(nodes, h.Button(h.Type("button"), components.Classes{"choice": true, "right": revealed && choice.Right},
			h.Aria("pressed", strconv.FormatBool(picked)), view.OnClick(PickVerb.With(Picking{prediction, i + 1})),
			p.label(choice), g.If(revealed && (picked || choice.Right), p.verdict(choice))))
		if revealed {
			nodes = append(nodes, p.reason(choice))
		}
	}
	return h.Div(h.Class("choices"), h.Role("group"), h.Aria("label", p.S(msgPrediction)), nodes)
}

func (p *painter) label(choice lesson.Choice) g.Node {
	p.inChoice = true
	defer func() { p.inChoice = false }()
	return h.Span(g.Map(choice.Label, p.node))
}

func (p *painter) verdict(choice lesson.Choice) g.Node {
	if choice.Right {
		return h.Span(h.Class("badge good"), p.T(msgRight))
	}
	return h.Span(h.Class("badge bad"), p.T(msgWrong))
}

func (p *painter) reason(choice lesson.Choice) g.Node {
	return g.If(choice.Reason != nil, h.Div(h.Class("reason"), g.Map(choice.Reason, func(quotation ast.Node) g.Node { return p.children(quotation) })))
}
