package script

import (
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
)

// lexer hands out tokens on demand, since what may be in a word depends on where it stands:
// "a-b" is one file name, and three tokens of an expression.
type lexer struct {
	source *Source
	text   string
	at     int
	end    int // of the last token taken

	isScript    bool // and not a version script or a --defsym
	inFileNames bool // which may have letters of any language
	doubts           // doubts.go

	failedAt int
	depth    int
	words    int
	problem  *diag.Diagnostic
	warnings []*diag.Diagnostic
}

// alphabet is the set of bytes that a word may have.
type alphabet [256]bool

func lettersDigitsAnd(others string) (a alphabet) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" + others {
		a[c] = true
	}
	return a
}

func allBut(ends string) (a alphabet) {
	for c := range a {
		a[c] = strings.IndexByte(ends+spaces, byte(c)) < 0
	}
	return a
}

// The first three are GNU ld's. Outside an expression a word may hold = and :, which is why
// ".=.+4" and ".text:" need spaces.
var (
	inExpression = lettersDigitsAnd(`_./\$`)
	inCommand    = lettersDigitsAnd(`_./\$~-+:[],=`)
	inSection    = lettersDigitsAnd(`_./\$~-+:[],=?*^!`)
	inFileList   = allBut(`(),;"`)
	inVersion    = allBut(`{};"#`)
)

const spaces = " \t\r\n\f\v"

// blanks adds the spaces that come with text pasted from a web page, which GNU ld passes over too.
const blanks = spaces + "\u00a0\u200b\u3000\ufeff"

const (
	maxDepth = 100 // limits nested parentheses
	maxWords = 1 << 18
)

func newLexer(source *Source) *lexer { return &lexer{source: source, text: source.Text} }

func (l *lexer) skipBlank() {
	for l.problem == nil && l.at < len(l.text) {
		switch rest := l.text[l.at:]; {
		case rest[0] == ' ' || rest[0] == '\n':
			l.at++
		case strings.HasPrefix(rest, "/*"):
			end := strings.Index(rest[2:], "*/")
			if end < 0 {
				l.failAt(l.at, "*/")
				return
			}
			l.at += end + 4
		case rest[0] == '#':
			line, _, _ := strings.Cut(rest, "\n")
			l.doubtDirective(line)
			l.at += len(line)
		case rest[0] > ' ' && !mayBeInvalid(rest[0]):
			return
		default:
			blank := len(rest) - len(strings.TrimLeft(rest, blanks))
			if blank == 0 && !l.ignoreInvalid() {
				return
			}
			l.at += blank
		}
	}
}

// done is true at the end of the text and after an error, which ends every loop of the parser.
func (l *lexer) done() bool {
	l.skipBlank()
	return l.problem != nil || l.at == len(l.text)
}

// next gives the offset of the next token.
func (l *lexer) next() int {
	l.skipBlank()
	return l.at
}

// since gives the span from an offset to the end of the last token taken.
func (l *lexer) since(start int) Span { return Span{l.source, start, max(start, l.end)} }

func (l *lexer) advance(length int) {
	l.at += length
	l.end = l.at
	l.words++
	if l.words > 4*maxWords { // punctuation counts here too
		l.stop(report.Error("too-many-words", "file", l.source.Name, "limit", maxWords))
	}
}

func (l *lexer) sees(token string) bool {
	return !l.done() && strings.HasPrefix(l.text[l.at:], token)
}

func (l *lexer) take(token string) bool {
	if !l.sees(token) {
		return false
	}
	l.advance(len(token))
	return true
}

func (l *lexer) expect(token string) {
	if !l.take(token) {
		l.fail(token)
	}
}

// until is the condition of a loop over a list that ends with closer. With no closer, the list ends
// with the text, as that of an included file does.
func (l *lexer) until(closer string) bool {
	if closer == "" {
		return !l.done()
	}
	if l.done() {
		l.fail(closer)
		return false
	}
	return !l.take(closer)
}

// peek gives the next word without taking it, or "" if a word is not next.
func (l *lexer) peek(letters *alphabet) string {
	if l.done() {
		return ""
	}
	end := l.at
	for end < len(l.text) && letters[l.text[end]] {
		if letters != &inSection && strings.HasPrefix(l.text[end:], "/*") { // in a pattern such as obj/*.o it starts no comment
			break
		}
		if mayBeInvalid(l.text[end]) && l.invalidAt(end) != "" {
			break
		}
		end++
	}
	return l.text[l.at:end]
}

// keyword takes the next word if it is the one given.
func (l *lexer) keyword(word string, letters *alphabet) bool {
	return l.peek(letters) == word && l.take(word)
}

// word takes a word, or a quoted string.
func (l *lexer) word(letters *alphabet) string {
	l.words += 3
	if l.sees(`"`) {
		word, _, closed := strings.Cut(l.text[l.at+1:], `"`)
		if !closed {
			l.failAt(l.at, `"`)
			return ""
		}
		l.advance(len(word) + 2)
		return word
	}
	word := l.peek(letters)
	if word == "" {
		l.fail("NAME")
	}
	l.doubtSlashes(word)
	l.advance(len(word))
	return word
}

// inParentheses runs parse between an opening parenthesis and a closing one.
func (l *lexer) inParentheses(parse func()) {
	l.expect("(")
	l.nested(parse)
	l.expect(")")
}

// nested runs parse one level deeper.
func (l *lexer) nested(parse func()) {
	l.depth++
	if l.depth > maxDepth {
		l.stop(l.here().Blame(report.Error("expression-too-deep", "file", l.source.Name, "line", l.line(l.at), "limit", maxDepth)))
	} else if l.problem == nil {
		parse()
	}
	l.depth--
}

func (l *lexer) stop(problem *diag.Diagnostic) {
	if l.problem == nil {
		l.problem = problem
	}
}
