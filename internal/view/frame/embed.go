package frame

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/source"
)

var (
	msgStartOver  = lang.M("Start over", "重新开始")
	msgPlayground = lang.M("Open in the playground", "在演练场中打开")
	msgPredict    = lang.M("What will happen? Decide first.", "会发生什么？先想一想。")
	msgReveal     = lang.M("Show the result", "显示结果")
)

// Panes are the parts of the frame that an embedding may choose, beside the views.
var Panes = []string{"lesson", "files", "command", "result"}

// Embedding is how the page is shown inside another. It is nil in the playground.
type Embedding struct {
	Panes    []string // from Panes, and IDs of views
	ReadOnly bool
}

// Shows tells whether a pane is drawn.
func (e *Embedding) Shows(pane string) bool { return e == nil || slices.Contains(e.Panes, pane) }

// Chosen gives the panes, or nil for all.
func (e *Embedding) Chosen() []string {
	if e == nil {
		return nil
	}
	return e.Panes
}

// IsReadOnly tells whether the files and the command are fixed.
func (e *Embedding) IsReadOnly() bool { return e != nil && e.ReadOnly }

// pane draws a panel only where it is shown.
func pane(name string, panel func(*view.Context, *Page) g.Node) func(*view.Context, *Page) g.Node {
	return func(c *view.Context, p *Page) g.Node {
		noLesson := p.Embedding != nil && (p.Concealed || p.Own || p.Shared && p.Lesson.Step == 0)
		if !p.Embedding.Shows(name) || name == "lesson" && noLesson {
			return g.Group{}
		}
		return panel(c, p)
	}
}

func embeddedHeader(c *view.Context, p *Page) g.Node {
	return g.Group{
		h.H1(logo, g.Text("glasslink")),
		g.If(!p.Own && !p.Concealed, c.Jump(ResetVerb.Plain(), c.T(msgStartOver))),
		c.Jump(ShareVisitVerb.Plain(), c.T(msgPlayground)),
	}
}

// Concealed stands in for the views while the result is hidden: the sources to reason from,
// and the button that runs the command.
func Concealed(c *view.Context, p *Page) g.Node {
	const linesShown = 200
	texts := view.Texts(c.Files)
	return h.Div(h.Class("stack view-overview"),
		h.Div(h.Class("columns"), g.Map(texts, func(f view.File) g.Node {
			listing, _ := source.Listing(f, linesShown)
			return h.Div(h.Class("source "+c.Colour(f.Name)), h.H3(view.Name(f.Name)), listing)
		})),
		h.P(h.Class("row"), c.T(msgPredict),
			h.Button(h.Type("button"), h.Class("button primary"), view.OnClick(RevealVerb.Plain()), c.T(msgReveal))))
}
