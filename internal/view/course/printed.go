package course

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/view"
	"glasslink/internal/view/figure"
)

var (
	msgStatus    = lang.M("exit status %d", "退出状态 %d")
	msgMoreLines = lang.M("%d more lines", "另有 %d 行")
)

// linesAtFirst is how much of a command's output a static page shows before it folds the rest.
const linesAtFirst = 40

// Printed is a step that has been taken, for a page with no script.
type Printed struct {
	// Outputs has what each of the step's commands printed, and Results what they left, as in Standing.
	Outputs []string
	Results map[int]figure.Source
	// Playground is the address that opens the step, and Glossary that of the page of terms.
	Playground, Glossary string
}

// Print draws a whole step with no script. c must be Static.
func Print(c *view.Context, s *lesson.Step, taken Printed) g.Node {
	p := &painter{Context: c, Step: s, Standing: Standing{Results: taken.Results}, printed: &taken}
	return g.Group{g.Map(s.Question, p.node), g.If(len(s.Answer) > 0, h.Div(h.Class("answer"), g.Map(s.Answer, p.node)))}
}

// printedCommand draws a command with the next of the outputs, since commands are drawn in order.
func (p *painter) printedCommand(command lesson.Command) g.Node {
	output := strings.TrimRight(display.PrintableText(p.printed.Outputs[0]), "\n")
	p.printed.Outputs = p.printed.Outputs[1:]
	lines := strings.Split(output, "\n")
	first, rest := lines[:min(len(lines), linesAtFirst)], lines[min(len(lines), linesAtFirst):]
	samp := func(lines []string) g.Node { return h.Pre(h.Samp(g.Text(strings.Join(lines, "\n")))) }
	return h.Li(h.Class("ran"), h.Pre(h.Class("typed"), h.Kbd(g.Text(display.PrintableText(command.Line)))),
		g.If(output != "", samp(first)),
		g.If(len(rest) > 0, h.Details(h.Summary(p.T(msgMoreLines, len(rest))), samp(rest))),
		g.If(command.Status != 0, h.Span(h.Class("badge"), p.T(msgStatus, command.Status))))
}

func (p *painter) printedPrediction(choices []lesson.Choice) g.Node {
	var asked, answered g.Group
	for _, choice := range choices {
		label := p.label(choice)
		asked = append(asked, h.Li(label))
		answered = append(answered, h.Li(label, g.Text(" "), p.verdict(choice), p.reason(choice)))
	}
	return h.Div(h.Class("prediction"), h.Ol(h.Type("A"), asked), h.Details(h.Summary(p.T(msgShow)), h.Ol(h.Type("A"), answered)))
}
