package engine

import (
	"fmt"
	"strings"

	g "maragu.dev/gomponents"

	"glasslink/internal/view"
	"glasslink/internal/view/glossaryview"
)

// This file brings the glossary within reach of every view and diagnostic.

// termsPanel is the element that holds the glossary's entries.
const termsPanel = "terms"

// A memo is some HTML that is drawn again only when its key changes.
type memo struct{ key, markup string }

// memoised gives what draw gave the last time that it was asked for by this name, if the key was the same.
func (s *screen) memoised(name, key string, draw func() g.Node) g.Node {
	if last, known := s.memos[name]; !known || last.key != key {
		s.memos[name] = memo{key, markupOf(g.Group{draw()})}
	}
	return g.Raw(s.memos[name].markup)
}

func (x *exchange) termEntries(c *view.Context) g.Node {
	return x.screen.memoised(termsPanel, fmt.Sprint(c.Lang, c.Only != nil), func() g.Node { return glossaryview.Popovers(c) })
}

// withTerms adds to a panel the line of terms that it uses, from its first element with a class on.
func (x *exchange) withTerms(c *view.Context, class string, panel g.Node) g.Node {
	markup := markupOf(panel)
	at := strings.Index(markup, ` class="`+class)
	if at < 0 || strings.Contains(markup, ` class="view-`+glossaryview.View.ID) {
		return g.Raw(markup)
	}
	part := markup[strings.LastIndexByte(markup[:at], '<'):]
	return g.Group{g.Raw(markup), x.screen.memoised(class, c.Lang.Tag()+part, func() g.Node { return glossaryview.Used(c, part) })}
}

// withoutTerms undoes withTerms.
func withoutTerms(markup string) string {
	panel, _, _ := strings.Cut(markup, `<p class="term-list">`)
	return panel
}
