package script

import (
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
)

// fail reports a syntax error at the next token.
func (l *lexer) fail(expected string) { l.failAt(l.next(), expected) }

func (l *lexer) failAt(offset int, expected string, notes ...diag.Message) {
	if l.problem != nil {
		return
	}
	found, _, _ := strings.Cut(l.text[offset:], "\n")
	found = strings.TrimSpace(found)
	if found == "" {
		found = "EOF"
	}
	const shown = 30
	found = strings.ToValidUTF8(found[:min(len(found), shown)], "")
	line, _ := l.source.Position(offset)
	problem := report.Error("script-syntax", "file", l.source.Name, "line", line, "expected", expected, "found", found)
	problem.Notes = notes
	l.stop(Span{l.source, offset, offset}.Blame(problem))
}

// failIfGlued reports a word that has swallowed the = or : after it, for want of a space.
func (l *lexer) failIfGlued(word string, start int, sign string) {
	if strings.Contains(word, sign) && l.text[start] != '"' {
		l.failAt(start, sign, diag.Message{Code: "script-needs-spaces", Facts: diag.Facts{"word": strings.Clone(word), "sign": sign}})
	}
}

// endAssignment takes the semicolon, or the comma, that ends an assignment.
func (l *lexer) endAssignment() {
	if !l.take(";") && !l.take(",") {
		line, _ := l.source.Position(l.end)
		l.failAt(l.next(), ";", report.New(diag.Info, "script-needs-semicolon", "line", line).Message)
	}
}
