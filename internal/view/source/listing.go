// Package source shows the student's text files.
package source

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lazy"
	"glasslink/internal/view"
)

// Each group of cToken is one of tokenClasses; a match of none is a name or a number.
var (
	cToken = regexp.MustCompile(`(//.*|/\*(?s:.*?)\*/)|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|(?m:^[ \t]*(#[ \t]*\w+))|` +
		`\b(auto|break|case|char|const|continue|default|do|double|else|enum|extern|float|for|goto|if|inline|int|long|` +
		`register|return|short|signed|sizeof|static|struct|switch|typedef|union|unsigned|void|volatile|while)\b|\w+`)
	tokenClasses = []string{"comment", "string", "keyword", "keyword"}
)

// longestLine keeps a file that is all one line, such as generated data, from stalling the page.
const longestLine = 2000

// Listing shows up to limit lines of a text file, and says how many more there are. A line that is cut ends in an ellipsis.
func Listing(f view.File, limit int) (listing g.Node, more int) {
	return listingWith(f, limit, func(int) g.Node { return nil })
}

// LitListing is Listing with some lines, counted from 1, lit. The first of them is brought into sight.
func LitListing(c *view.Context, f view.File, limit int, lines []int) (listing g.Node, more int) {
	return listingWith(f, limit, func(line int) g.Node {
		i := slices.Index(lines, line)
		return g.If(i >= 0, g.Group{h.Class("selected-line"), g.If(i == 0, view.Reveal(c.Stamp()))})
	})
}

// listingWith is Listing with some attributes for each line, counted from 1.
func listingWith(f view.File, limit int, attributes func(line int) g.Node) (listing g.Node, more int) {
	all := strings.Split(strings.TrimRight(plain(f.Data), "\n"), "\n")
	shown := min(len(all), limit)
	for i, line := range all[:shown] {
		if utf8.RuneCountInString(line) > longestLine {
			all[i] = fmt.Sprintf("%.*s…", longestLine, line)
		}
	}
	text := display.PrintableText(strings.Join(all[:shown], "\n"))

	lines := []g.Group{nil}
	add := func(class, piece string) {
		for i, part := range strings.Split(piece, "\n") {
			if i > 0 {
				lines = append(lines, nil)
			}
			node := g.Text(part)
			if class != "" {
				node = h.Span(h.Class("tok-"+class), node)
			}
			lines[len(lines)-1] = append(lines[len(lines)-1], node)
		}
	}
	done := 0
	for _, t := range tokens(f.Name, text) {
		add("", text[done:t.from])
		add(t.class, text[t.from:t.to])
		done = t.to
	}
	add("", text[done:])
	for i := range lines {
		lines[i] = append(lines[i], attributes(i+1))
	}
	return h.Div(h.Class("listing mono"), g.Map(lines, func(line g.Group) g.Node { return h.Div(line) })), len(all) - shown
}

type token struct {
	class    string
	from, to int
}

// scriptToken is cToken for a linker script, whose keywords are its words in capitals before a bracket.
var scriptToken = lazy.Regexp(`[\w.$-]+/\*[\w.]|(/\*(?s:.*?)\*/)|("[^"\n]*")|(/DISCARD/)|([A-Z][A-Z_2]+)\s*[({]|[\w.$]+`)

// tokens finds what to colour in a C or C++ file, or a linker script.
func tokens(name, text string) (found []token) {
	pattern := cToken
	if hasScriptName(name) {
		pattern = scriptToken()
	} else if !slices.Contains([]string{".c", ".h", ".i", ".cc", ".cpp"}, path.Ext(name)) {
		return nil
	}
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		for i, class := range tokenClasses {
			if from, to := match[2*i+2], match[2*i+3]; from >= 0 {
				found = append(found, token{class, from, to})
			}
		}
	}
	return found
}
