package script

import (
	"path"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
)

// Version is one node of a version script. A dynamic list is one node with no name.
type Version struct {
	Name          string
	Parents       []string
	Global, Local []Pattern
}

// Pattern matches symbol names.
type Pattern struct {
	Text  string
	Exact bool // quoted, or free of wildcards
	Cxx   bool // matched against the demangled name
}

// NewPattern makes an unquoted pattern for C names.
func NewPattern(text string) Pattern {
	return Pattern{Text: text, Exact: !strings.ContainsAny(text, "*?[")}
}

// Matches tells whether p covers a symbol.
func (p Pattern) Matches(symbol string) bool {
	if p.Cxx {
		symbol = report.Display(symbol)
	}
	if p.Exact || p.Text == "*" {
		return p.Text == symbol || !p.Exact
	}
	// To path.Match a slash is special, and in "operator/" it is not.
	unslash := strings.NewReplacer("/", "\x00", "[!", "[^")
	matched, _ := path.Match(unslash.Replace(p.Text), unslash.Replace(symbol))
	return matched
}

// ParseVersions reads the file of --version-script or --dynamic-list.
func ParseVersions(file string, text []byte) ([]Version, *diag.Diagnostic) {
	l := newLexer(file, text)
	if l.done() {
		l.fail("{")
	}
	var versions []Version
	for !l.done() {
		var v Version
		if !l.sees("{") {
			v.Name = l.word(endsPattern)
		}
		list := &v.Global
		for l.expect("{"); l.until("}"); {
			if l.label("global") {
				list = &v.Global
			} else if l.label("local") {
				list = &v.Local
			} else {
				l.patterns(list, false)
			}
		}
		for l.until(";") {
			v.Parents = append(v.Parents, l.word(endsPattern))
		}
		versions = append(versions, v)
	}
	return versions, l.problem
}

// label takes "name:", and leaves a symbol that only starts with name.
func (l *lexer) label(name string) bool {
	start := l.at
	if l.take(name) && !l.sees("::") && l.take(":") {
		return true
	}
	l.at = start
	return false
}

// patterns reads one pattern, or a block such as extern "C++" { ... }.
func (l *lexer) patterns(list *[]Pattern, cxx bool) {
	quoted := l.sees(`"`)
	word := l.word(endsPattern)
	if word == "extern" && l.sees(`"`) {
		cxx = l.word(endsPattern) == "C++"
		for l.expect("{"); l.until("}"); {
			l.nested(func() { l.patterns(list, cxx) })
		}
	} else {
		p := NewPattern(word)
		p.Exact, p.Cxx = p.Exact || quoted, cxx
		*list = append(*list, p)
	}
	if !l.sees("}") {
		l.expect(";")
	}
}
