package learn

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/examples"
	"glasslink/internal/glossary"
	"glasslink/internal/lang"
)

var (
	msgGlossaryIntro = lang.M("The words of linking, for a reader who knows C.", "链接领域的术语，写给学过 C 语言的读者。")
	msgSeeAlso       = lang.M("See also: ", "另见：")
	msgTaughtIn      = lang.M("Lesson: ", "相关课程：")
	msgComma         = lang.M(", ", "、")
)

// glossaryPage has each term at an anchor that is its ID. The Chinese page gives the English names too, and is in their order.
func glossaryPage(l lang.Lang, course []examples.Example) page {
	p := page{Lang: l, name: "glossary.html", title: msgGlossary.In(l), summary: msgGlossaryIntro.In(l)}
	terms := glossary.All()
	slices.SortStableFunc(terms, func(a, b glossary.Term) int { return strings.Compare(sortKey(a), sortKey(b)) })
	p.body = g.Group{h.H1(g.Text(p.title)), h.P(h.Class("lead"), g.Text(p.summary)), h.Dl(g.Map(terms, func(term glossary.Term) g.Node {
		var related []g.Node
		for _, id := range term.See {
			other, _ := glossary.Find(id) // the glossary's tests see that it is there
			related = append(related, h.A(h.Href("#"+id), g.Text(other.Name.In(l))))
		}
		taught := slices.IndexFunc(course, func(e examples.Example) bool { return e.ID == term.Lesson })
		return h.Div(h.ID(term.ID),
			h.Dt(g.Text(term.Name.In(l)), g.If(term.Name.In(l) != term.Name.English, h.Span(h.Class("muted"), h.Lang("en"), g.Text(" "+term.Name.English)))),
			h.Dd(g.Text(term.Meaning.In(l)), p.links(msgSeeAlso, related),
				g.Iff(taught >= 0, func() g.Node { return p.links(msgTaughtIn, []g.Node{p.lessonLink(course[taught])}) })))
	}))}
	return p
}

func sortKey(term glossary.Term) string {
	return strings.ToLower(strings.TrimLeft(term.Name.English, ".-_"))
}

// links draws a line of links after a label, or nothing if there are none.
func (p page) links(label lang.Message, links []g.Node) g.Node {
	line := g.Group{p.say(label)}
	for i, link := range links {
		line = append(line, g.If(i > 0, p.say(msgComma)), link)
	}
	return g.If(len(links) > 0, h.P(h.Class("links"), line))
}
