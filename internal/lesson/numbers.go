package lesson

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

var (
	word   = regexp.MustCompile(`-?\w+|\p{Han}`)
	number = regexp.MustCompile(`^([[:xdigit:]]{2}( [[:xdigit:]]{2})+)$|(?:^|[^\w.-])(-?(?:0x[[:xdigit:]]+|\d+))\b`)
)

// Quotes reports whether a text holds a quotation's words, whole and in a row.
// Spacing and punctuation do not count.
func Quotes(text, quotation string) bool {
	words := func(s string) string { return " " + strings.Join(word.FindAllString(s, -1), " ") + " " }
	return strings.Contains(words(text), words(quotation))
}

// UnbackedNumbers returns the numbers and bytes that the step's prose writes as code, but that no rehearsal
// checks, because they are in none of the step's commands, expected outputs or the titles of its pointers and
// figures. Code that is quoted from one of the files, and wrong choices with their reasons, are exempt.
func (s *Step) UnbackedNumbers(files map[string][]byte) []string {
	var evidence, unbacked []string
	for _, command := range s.Commands {
		evidence = append(append(evidence, command.Line), command.Prints...)
	}
	for _, pointer := range s.Pointers {
		evidence = append(evidence, pointer.Shows...)
	}
	for _, figure := range s.Figures {
		evidence = append(evidence, figure.Shows...)
	}
	s.visit(func(node ast.Node) {
		if node.Kind() != ast.KindCodeSpan || inWrongChoice(node) {
			return
		}
		code := s.Text(node)
		for _, match := range number.FindAllStringSubmatch(code, -1) {
			found := match[1] + match[3]
			backed := slices.ContainsFunc(evidence, func(text string) bool { return Quotes(text, found) })
			for _, data := range files {
				backed = backed || code != found && strings.Contains(string(data), code)
			}
			if !backed {
				unbacked = append(unbacked, found)
			}
		}
	})
	return unbacked
}

func inWrongChoice(node ast.Node) bool {
	for ; node != nil; node = node.Parent() {
		if box := checkBox(node); box != nil {
			return !box.IsChecked
		}
	}
	return false
}
