package script

import (
	"slices"
	"strings"

	"glasslink/linker/internal/report"
)

var assignmentSigns = []string{"=", "+=", "-=", "*=", "/=", "&=", "|=", "<<=", ">>="}

func isAssignmentKeyword(word string) bool {
	return word == "PROVIDE" || word == "PROVIDE_HIDDEN" || word == "HIDDEN" || word == "ASSERT"
}

// peekSign gives the = or += that is next, or "".
func (l *lexer) peekSign() string {
	if i := slices.IndexFunc(assignmentSigns, l.sees); i >= 0 {
		return assignmentSigns[i]
	}
	return ""
}

// seesAssignment looks past the next word for the sign of an assignment.
func (l *lexer) seesAssignment(letters *alphabet) bool {
	if isAssignmentKeyword(l.peek(letters)) {
		return true
	}
	ahead := *l
	ahead.word(letters)
	return ahead.peekSign() != ""
}

// assignmentOrAssertion reads one that stands outside any output section, where ASSERT takes no semicolon.
func (l *lexer) assignmentOrAssertion() Statement {
	if l.peek(&inCommand) == "ASSERT" {
		return &Assert{l.operand()}
	}
	return l.wholeAssignment(&inCommand)
}

// wholeAssignment reads an assignment with its semicolon, and with PROVIDE or HIDDEN around it.
func (l *lexer) wholeAssignment(letters *alphabet) *Assignment {
	a, start, word := &Assignment{Value: &Expr{}}, l.next(), l.peek(letters)
	if isAssignmentKeyword(word) {
		l.take(word)
		l.inParentheses(func() { a = l.assignment(l.next(), letters) })
		a.Provide, a.Hidden = word != "HIDDEN", word != "PROVIDE"
		if a.Provide && a.MovesCounter() {
			l.stop(a.Blame(report.Error("provided-counter")))
		}
	} else {
		a = l.assignment(start, letters)
	}
	l.endAssignment(start)
	a.Span = l.since(start)
	return a
}

func (l *lexer) assignment(start int, letters *alphabet) *Assignment {
	a := &Assignment{Name: l.word(letters)}
	l.failIfGlued(a.Name, start, "=")
	target := &Expr{Span: l.since(start), Op: OpSymbol, Name: a.Name}
	if a.MovesCounter() {
		target.Op = OpCounter
	}
	sign := l.peekSign()
	if word := l.peek(letters); letters == &inSection && len(word) > len(sign) {
		l.failIfGlued(word, l.next(), "=")
	}
	if sign == "" {
		l.fail("=")
	}
	l.take(sign)
	a.Value = l.expression()
	a.Span = l.since(start)
	if operator := strings.TrimSuffix(sign, "="); operator != "" {
		a.Value = &Expr{Span: a.Span, Op: operator, Args: []*Expr{target, a.Value}, IsImplied: true}
	}
	return a
}
