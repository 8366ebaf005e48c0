// Package glossaryview shows the glossary: as a view, and an entry at a time over the page.
package glossaryview

import (
	"cmp"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/glossary"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
)

var (
	msgGlossary = lang.M("Glossary", "术语表")
	msgFind     = lang.M("Find a term", "查找术语")
)

// View lists all the terms.
var View = view.View{ID: "glossary", Title: msgGlossary, Render: render, OfFiles: true}

func render(c *view.Context) g.Node {
	box, matches := c.Filter("term", msgFind)
	isNamed := func(t glossary.Term) bool { return matches(t.Name.English, t.Name.Chinese) || matches(t.Words...) }
	// The terms that are called what was typed come before those that only mention it.
	var named, mentioning []glossary.Term
	for _, t := range alphabetical() {
		if isNamed(t) {
			named = append(named, t)
		} else if matches(t.Meaning.In(c.Lang)) {
			mentioning = append(mentioning, t)
		}
	}
	found := append(named, mentioning...)
	return h.Div(h.Class("stack"),
		h.Div(h.Class("row"), h.H2(c.T(msgGlossary)), box),
		g.If(len(found) == 0, view.Empty(c.T(listing.NoMatch))),
		h.Div(h.Class("columns"), g.Map(found, func(t glossary.Term) g.Node { return h.Div(h.Class("card glossary-entry"), entry(c, t)) })))
}

// alphabetical orders the terms by their English names, in both languages.
func alphabetical() []glossary.Term {
	key := func(t glossary.Term) string { return strings.ToLower(strings.TrimLeft(t.Name.English, ".")) }
	return slices.SortedFunc(slices.Values(glossary.All()), func(a, b glossary.Term) int { return cmp.Compare(key(a), key(b)) })
}
