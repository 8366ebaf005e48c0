package glossaryview

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/glossary"
	"glasslink/internal/lang"
	"glasslink/internal/view"
)

var (
	msgSee    = lang.M("See also", "参见")
	msgLesson = lang.M("Open the lesson on this", "打开相关课程")
	msgClose  = lang.M("Close", "关闭")
)

// popoverID names the element that holds a term's entry. The browser opens it, so the engine hears nothing of it.
func popoverID(id string) string { return "term-" + id }

// Term is a word that opens the entry with an ID, which must be in the glossary.
func Term(id string, label g.Node) g.Node {
	return h.Button(h.Type("button"), h.Class("term"), g.Attr("popovertarget", popoverID(id)), label)
}

// Popovers draws every entry, hidden until a Term opens it. The page holds them once.
func Popovers(c *view.Context) g.Node {
	return g.Map(glossary.All(), func(t glossary.Term) g.Node {
		return h.Div(h.ID(popoverID(t.ID)), h.Class("glossary-entry"), g.Attr("popover"), h.Role("dialog"), h.Aria("label", t.Name.In(c.Lang)),
			h.TabIndex("-1"),
			h.Button(h.Type("button"), h.Class("tool"), h.Aria("label", c.S(msgClose)), g.Attr("popovertarget", popoverID(t.ID)), g.Text("×")),
			entry(c, t))
	})
}

func entry(c *view.Context, t glossary.Term) g.Node {
	other := lang.Chinese
	if c.Lang == lang.Chinese {
		other = lang.English
	}
	var related []glossary.Term
	for _, id := range t.See {
		if term, found := glossary.Find(id); found {
			related = append(related, term)
		}
	}
	isEmbedded := c.Only != nil // an embedding stays on what its author chose
	return g.Group{
		h.P(h.Class("names"), h.Strong(g.Text(t.Name.In(c.Lang))), g.Text(" "), h.Span(h.Class("muted"), h.Lang(other.Tag()), g.Text(t.Name.In(other)))),
		h.P(g.Text(t.Meaning.In(c.Lang))),
		list(c, msgSee, related),
		g.If(t.Lesson != "" && !isEmbedded, h.P(h.Class("its-lesson"), h.A(h.Href("#lesson="+t.Lesson+"&step=1"), c.T(msgLesson)))),
	}
}

// list is a line of terms after a title, or nothing for none.
func list(c *view.Context, title lang.Message, terms []glossary.Term) g.Node {
	return g.If(len(terms) > 0, h.P(h.Class("term-list"), h.Span(c.T(title)),
		g.Map(terms, func(t glossary.Term) g.Node { return Term(t.ID, g.Text(t.Name.In(c.Lang))) })))
}
