package exercise

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/homework"
	"glasslink/internal/view"
)

// choosing draws a question whose one item is a lettered list, or some blanks in sources.
func (p page) choosing(sheet *homework.Sheet, keys g.Node) g.Node {
	v, _ := p.verdict(sheet, 0, p.now)
	return h.Div(h.Class("item"), keys,
		g.Map(sheet.Items[0].Blanks, func(blank homework.Blank) g.Node {
			if blank.Style == homework.InSource {
				return p.inSource(blank, v)
			}
			return p.letteredList(sheet, blank)
		}),
		h.Div(h.Class("row"), p.status(v)), p.hint(v))
}

func (p page) inSource(blank homework.Blank, v homework.Verdict) g.Node {
	line := display.Printable(blank.Place + ": " + blank.Before + "…" + blank.After)
	return h.Div(h.Class("row in-source"), h.Span(h.Class("muted"), view.Name(blank.Place)),
		h.Code(g.Text(display.Printable(blank.Before)), p.control(blank, line, v), g.Text(display.Printable(blank.After))))
}

// letteredList draws a multiple-choice list. Each control's value is the whole answer that results from pressing it.
func (p page) letteredList(sheet *homework.Sheet, blank homework.Blank) g.Node {
	chosen := blank.Chosen(p.now.Answers[blank.ID])
	return h.FieldSet(h.ID(elementID(blank.ID)), h.Class("choices"), h.Aria("label", sheet.Name().In(p.Lang)), g.If(p.ReadOnly, h.Disabled()),
		g.Map(blank.Choices, func(choice homework.Choice) g.Node {
			kind, answer := "radio", choice.Value
			if blank.Style == homework.AnyOf {
				kind, answer = "checkbox", toggled(chosen, choice.Value)
			}
			return h.Label(
				h.Input(h.ID(elementID(blank.ID+"-"+choice.Value)), h.Type(kind), h.Name(elementID(blank.ID)), h.Value(answer),
					g.If(strings.Contains(chosen, choice.Value), h.Checked()), view.OnInput(answerVerb.With(answering{Blank: blank.ID}))),
				h.Strong(g.Text(choice.Value+".")), h.Span(p.say(choice.Label)))
		}))
}

func toggled(letters, letter string) string {
	if strings.Contains(letters, letter) {
		return strings.Replace(letters, letter, "", 1)
	}
	return string(slices.Sorted(slices.Values([]byte(letters + letter))))
}
