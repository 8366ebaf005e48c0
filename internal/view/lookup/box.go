package lookup

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
)

var (
	msgGoTo        = lang.M("Go to", "跳转到")
	msgPlaceholder = lang.M("Go to address or symbol", "跳转到地址或符号")
	msgMore        = lang.M("There are %d more. Type more of the name.", "另有 %d 个。请输入更完整的名字。")
	msgClose       = lang.M("Close", "关闭")
)

// Choosing is one of the places that an answer offers, with its Note.
type Choosing struct {
	view.Selection
	Note string
}

// The verbs of the box. Any action of the reader's closes the answer, and CloseVerb does nothing else.
var (
	Verb       = view.NewVerb[view.Typed]("goto", view.Shows)
	ChooseVerb = view.NewVerb[Choosing]("goto-choose", view.Shows)
	CloseVerb  = view.NewVerb[view.None]("goto-close", view.Shows)
)

// Box draws the Go to box, and below it the Answer in the context's Memory.
func Box(c *view.Context) g.Node {
	a := view.Recall[Answer](c.Memory)
	isOpen := a != nil && len(a.sentences) > 0
	return h.Div(h.Class("goto"), h.Role("search"), g.If(isOpen, view.OnKey("Escape", CloseVerb.Plain())),
		h.Input(h.ID("goto"), h.Type("text"), h.Aria("label", c.S(msgGoTo)), h.Placeholder(c.S(msgPlaceholder)), h.Title(c.S(msgHelp)), h.AutoComplete("off"),
			g.Attr("spellcheck", "false"), g.Attr("autocapitalize", "off"), g.Attr("autocorrect", "off"), g.Attr("enterkeyhint", "go"), view.OnEnter(Verb.Plain())),
		h.Div(h.ID("goto-answer"), h.Role("status"), g.Iff(isOpen, func() g.Node { return a.draw(c) })))
}

func (a *Answer) draw(c *view.Context) g.Node {
	between := " "
	if c.Lang == lang.Chinese {
		between = ""
	}
	return h.Div(h.Class("card"),
		h.P(g.Text(strings.Join(a.sentences, between))),
		g.If(len(a.offers) > 0, h.Ul(g.Map(a.offers, func(p Place) g.Node {
			return h.Li(h.Button(h.Type("button"), view.OnClick(ChooseVerb.With(Choosing{p.Selection, p.Note})),
				h.Code(g.Text(listing.Shorten(p.Name, 80))), g.Text(" "), h.Span(h.Class("muted"), g.Text(p.About))))
		}))),
		g.If(a.more > 0, h.P(h.Class("muted"), c.T(msgMore, a.more))),
		c.Button(CloseVerb.Plain(), true, c.T(msgClose)))
}
