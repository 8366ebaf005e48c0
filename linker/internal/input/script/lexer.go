package script

import (
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
)

// lexer hands out tokens on demand, since what may be in a word depends on where it stands:
// "a-b" is one file name, and three tokens of an expression.
type lexer struct {
	file    string
	text    string
	at      int
	depth   int
	words   int
	problem *diag.Diagnostic
}

// These are the characters that end a word, in each context.
const (
	endsFile    = "(),;\""
	endsSymbol  = "(){},;:\"=+-*/%&|^~<>!?#"
	endsPattern = "{};\"#"
	spaces      = " \t\r\n\f\v"
)

const (
	maxDepth = 100 // limits nested parentheses
	maxWords = 1 << 18
)

func newLexer(file string, text []byte) *lexer {
	return &lexer{file: file, text: strings.TrimPrefix(string(text), "\ufeff")}
}

func (l *lexer) skipBlank() {
	for l.problem == nil {
		rest := strings.TrimLeft(l.text[l.at:], spaces)
		l.at = len(l.text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "/*"):
			end := strings.Index(rest[2:], "*/")
			if end < 0 {
				l.fail("*/")
				return
			}
			l.at += end + 4
		case strings.HasPrefix(rest, "#"):
			line, _, _ := strings.Cut(rest, "\n")
			l.at += len(line)
		default:
			return
		}
	}
}

// done is true at the end of the text and after an error, which ends every loop of the parser.
func (l *lexer) done() bool {
	l.skipBlank()
	return l.problem != nil || l.at == len(l.text)
}

func (l *lexer) sees(token string) bool {
	return !l.done() && strings.HasPrefix(l.text[l.at:], token)
}

func (l *lexer) take(token string) bool {
	if !l.sees(token) {
		return false
	}
	l.at += len(token)
	return true
}

func (l *lexer) expect(token string) {
	if !l.take(token) {
		l.fail(token)
	}
}

// until is the condition of a loop over a list that ends with closer.
func (l *lexer) until(closer string) bool {
	if l.done() {
		l.fail(closer)
		return false
	}
	return !l.take(closer)
}

// word reads a quoted string, or the characters up to a space or one of ends.
func (l *lexer) word(ends string) string {
	l.words++
	if l.words > maxWords {
		l.stop(report.Error("too-many-words", "file", l.file, "limit", maxWords))
	}
	if l.take(`"`) {
		word, _, closed := strings.Cut(l.text[l.at:], `"`)
		if !closed {
			l.fail(`"`)
			return ""
		}
		l.at += len(word) + 1
		return word
	}
	word := l.text[l.at:]
	if end := strings.IndexAny(word, ends+spaces); end >= 0 {
		word = word[:end]
	}
	if word == "" {
		l.fail("NAME")
	}
	l.at += len(word)
	return word
}

// nested runs parse one level deeper.
func (l *lexer) nested(parse func()) {
	l.depth++
	if l.depth > maxDepth {
		l.stop(report.Error("nested-too-deep", "file", l.file, "limit", maxDepth))
	} else {
		parse()
	}
	l.depth--
}

func (l *lexer) line() int { return 1 + strings.Count(l.text[:l.at], "\n") }

func (l *lexer) fail(expected string) {
	found, _, _ := strings.Cut(l.text[l.at:], "\n")
	found = strings.TrimSpace(found)
	if found == "" {
		found = "EOF"
	}
	const shown = 30
	found = strings.ToValidUTF8(found[:min(len(found), shown)], "")
	l.stop(report.Error("script-syntax", "file", l.file, "line", l.line(), "expected", expected, "found", found))
}

func (l *lexer) stop(problem *diag.Diagnostic) {
	if l.problem == nil {
		l.problem = problem
	}
}
