package frame

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view"
)

var (
	msgDismiss = lang.M("Dismiss", "关闭")
	msgCancel  = lang.M("Cancel", "取消")
)

// Notice is a message that the page shows as an alert, such as that a file could not be added.
type Notice struct {
	Message lang.Message
	Args    []any
	// Offer, if it has a verb, is a button with Label. Asks says that nothing has been done yet.
	Offer view.Action
	Label lang.Message
	Asks  bool
	// Lasting says that it cannot be dismissed, since it stays true.
	Lasting bool
}

func notices(c *view.Context, p *Page) g.Group {
	return g.Map(p.Notices, func(n Notice) g.Node {
		text, closing := c.S(n.Message, n.Args...), msgDismiss
		if n.Asks {
			closing = msgCancel
		}
		// A notice that answers an action scrolls into sight. In an embedding only a question does, because
		// scrolling would move the host's page.
		isAnswer := n.Asks || !n.Lasting && n.Offer.Verb == "" && p.Embedding == nil
		return h.Div(h.Class("notice"), h.Role("alert"), g.If(isAnswer, view.Reveal(text)), h.P(g.Text(text)),
			g.If(n.Offer.Verb != "", c.Button(n.Offer, true, view.Once(), c.T(n.Label))),
			g.If(!n.Lasting, c.Button(DismissVerb.With(Dismissing{Undo: n.Offer.Verb == UndoVerb.Name()}), true, view.Once(), c.T(closing))))
	})
}
