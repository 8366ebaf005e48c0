// Package source shows the student's text files.
package source

import (
	"path"
	"regexp"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/view"
)

// Each group of cToken is one of tokenClasses; a match of none is a name or a number.
var (
	cToken = regexp.MustCompile(`(//.*|/\*(?s:.*?)\*/)|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|(?m:^[ \t]*(#[ \t]*\w+))|` +
		`\b(auto|break|case|char|const|continue|default|do|double|else|enum|extern|float|for|goto|if|inline|int|long|` +
		`register|return|short|signed|sizeof|static|struct|switch|typedef|union|unsigned|void|volatile|while)\b|\w+`)
	tokenClasses = []string{"comment", "string", "keyword", "keyword"}
)

// Listing shows up to limit lines of a text file, and says how many more there are.
func Listing(f view.File, limit int) (listing g.Node, more int) {
	lines := strings.Split(strings.TrimRight(plain(f.Data), "\n"), "\n")
	shown := min(len(lines), limit)
	text := view.PrintableText(strings.Join(lines[:shown], "\n"))
	code := g.Text(text)
	if slices.Contains([]string{".c", ".h", ".i", ".cc", ".cpp"}, path.Ext(f.Name)) {
		code = highlight(text)
	}
	var numbers g.Group
	for i := range shown {
		numbers = append(numbers, g.Textf("%d\n", i+1))
	}
	return h.Div(h.Class("listing scroll"), h.Role("group"), h.TabIndex("0"), h.Aria("label", view.Printable(f.Name)),
		h.Pre(h.Class("numbers"), h.Aria("hidden", "true"), numbers), h.Pre(h.Code(code))), len(lines) - shown
}

func highlight(text string) g.Node {
	var nodes g.Group
	done := 0
	for _, match := range cToken.FindAllStringSubmatchIndex(text, -1) {
		for i, class := range tokenClasses {
			if from, to := match[2*i+2], match[2*i+3]; from >= 0 {
				nodes = append(nodes, g.Text(text[done:from]), h.Span(h.Class("tok-"+class), g.Text(text[from:to])))
				done = to
			}
		}
	}
	return append(nodes, g.Text(text[done:]))
}
