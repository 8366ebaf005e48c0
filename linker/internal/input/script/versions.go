package script

import (
	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
)

// Version is one node of a version script. A dynamic list is one node with no name.
type Version struct {
	Name          string
	Parents       []string
	Global, Local []SymbolPattern
}

// SymbolPattern matches symbol names.
type SymbolPattern struct {
	Text  string
	Exact bool // quoted, or free of wildcards
	Cxx   bool // matched against the demangled name
}

// NewSymbolPattern makes an unquoted pattern for C names.
func NewSymbolPattern(text string) SymbolPattern {
	return SymbolPattern{Text: text, Exact: Glob(text).IsExact()}
}

// Matches tells whether p covers a symbol.
func (p SymbolPattern) Matches(symbol string) bool {
	if p.Cxx {
		symbol = report.Display(symbol)
	}
	if p.Exact {
		return p.Text == symbol
	}
	return Glob(p.Text).Matches(symbol)
}

// ParseVersions reads the file of --version-script or --dynamic-list.
func ParseVersions(file string, text []byte) ([]Version, *diag.Diagnostic) {
	l := newLexer(NewSource(file, string(text)))
	if l.done() {
		l.fail("{")
	}
	versions := l.versions("")
	return versions, l.problem
}

func (l *lexer) versions(closer string) (versions []Version) {
	defer l.readFileNames()()
	for l.until(closer) {
		var v Version
		if !l.sees("{") {
			v.Name = l.word(&inVersion)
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
			v.Parents = append(v.Parents, l.word(&inVersion))
		}
		versions = append(versions, v)
	}
	return versions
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
func (l *lexer) patterns(list *[]SymbolPattern, cxx bool) {
	quoted := l.sees(`"`)
	word := l.word(&inVersion)
	if word == "extern" && l.sees(`"`) {
		cxx = l.word(&inVersion) == "C++"
		for l.expect("{"); l.until("}"); {
			l.nested(func() { l.patterns(list, cxx) })
		}
	} else {
		p := NewSymbolPattern(word)
		p.Exact, p.Cxx = p.Exact || quoted, cxx
		*list = append(*list, p)
	}
	if !l.sees("}") {
		l.expect(";")
	}
}
