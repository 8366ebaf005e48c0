package glossaryview

import (
	"cmp"
	"slices"
	"strings"

	g "maragu.dev/gomponents"

	"glasslink/internal/glossary"
	"glasslink/internal/lang"
	"glasslink/internal/view"
)

// A view's sentences hold the user's own names, and a function may well be called "stack". So its words
// are left as they are, and a line under it lists the terms that it uses.

var msgTerms = lang.M("Terms", "术语")

const mostUsed = 16

// Used lists the terms that some HTML of ours uses, in the order in which it first does.
func Used(c *view.Context, markup string) g.Node {
	all, prose := textOf(markup)
	first := map[string]int{}
	terms := slices.DeleteFunc(glossary.All(), func(t glossary.Term) bool {
		at := len(all)
		for _, word := range t.Words {
			if word[0] == '.' || word[0] == '-' { // a section or a flag, which is set as code
				at = min(at, find(all, word))
			} else {
				at = min(at, find(prose, word), find(prose, capitalised(word)))
			}
		}
		first[t.ID] = at
		return at == len(all)
	})
	slices.SortStableFunc(terms, func(a, b glossary.Term) int { return cmp.Compare(first[a.ID], first[b.ID]) })
	return list(c, msgTerms, terms[:min(len(terms), mostUsed)])
}

func capitalised(word string) string {
	if word[0] < 'a' || word[0] > 'z' {
		return word
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

// find gives the place of a whole word in a text, or the text's length. A part of a name such as "stack.c" is not one.
func find(text, word string) int {
	inName := func(i int) bool {
		if i < 0 || i >= len(text) {
			return false
		}
		c := text[i]
		return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	}
	for from := 0; ; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return len(text)
		}
		start, end := from+i, from+i+len(word)
		isChinese := word[len(word)-1] >= 0x80
		if isChinese || !inName(start-1) && !inName(end) && !(inName(end+1) && text[end] == '.') {
			return start
		}
		from = end
	}
}

// textOf takes the tags out of some HTML. prose is the same text, with blanks in place of code and pictures.
// Our HTML escapes every "<" and ">" that is not a tag's.
func textOf(markup string) (all, prose string) {
	var whole, plain strings.Builder
	depth := 0 // of the elements that are not prose
	for markup != "" {
		var text, tag string
		text, markup, _ = strings.Cut(markup, "<")
		tag, markup, _ = strings.Cut(markup, ">")
		if text != "" {
			whole.WriteString(text + " ")
			if depth > 0 {
				text = strings.Repeat(" ", len(text))
			}
			plain.WriteString(text + " ")
		}
		switch name, _, _ := strings.Cut(tag, " "); name {
		case "code", "pre", "svg", "select", "textarea":
			depth++
		case "/code", "/pre", "/svg", "/select", "/textarea":
			depth--
		}
	}
	return whole.String(), plain.String()
}
