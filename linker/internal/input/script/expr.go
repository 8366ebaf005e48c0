package script

import (
	"strconv"
	"strings"

	"glasslink/linker/internal/report"
)

// Expr is a number, a symbol, or an operator with two operands.
type Expr struct {
	Number      uint64
	Symbol      string
	Operator    string
	Left, Right *Expr
}

// precedence lists the operators from the loosest to the tightest, as in C.
var precedence = [][]string{{"|"}, {"^"}, {"&"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}}

func (l *lexer) expression(level int) *Expr {
	if level == len(precedence) {
		return l.operand()
	}
	left := l.expression(level + 1)
	for operands := 1; ; operands++ {
		operator := ""
		for _, candidate := range precedence[level] {
			if operator == "" && l.take(candidate) {
				operator = candidate
			}
		}
		if operator == "" {
			return left
		}
		if operands > maxDepth {
			l.stop(report.Error("nested-too-deep", "file", l.file, "limit", maxDepth))
		}
		left = &Expr{Operator: operator, Left: left, Right: l.expression(level + 1)}
	}
}

func (l *lexer) operand() *Expr {
	e := &Expr{}
	switch {
	case l.take("("):
		l.nested(func() { e = l.expression(0) })
		l.expect(")")
	case l.take("-"):
		l.nested(func() { e = &Expr{Operator: "-", Left: &Expr{}, Right: l.operand()} })
	case l.take("~"):
		l.nested(func() { e = &Expr{Operator: "^", Left: &Expr{Number: ^uint64(0)}, Right: l.operand()} })
	default:
		word := l.word(endsSymbol)
		if word == "." || l.sees("(") {
			l.stop(report.Error("script-unsupported", "file", l.file, "line", l.line(), "command", word))
		} else if word == "" || word[0] < '0' || word[0] > '9' {
			e.Symbol = word
		} else if number, ok := parseNumber(word); ok {
			e.Number = number
		} else {
			l.at -= len(word)
			l.fail("NUMBER")
		}
	}
	return e
}

// parseNumber reads a number as C writes it, perhaps followed by K or M.
func parseNumber(word string) (uint64, bool) {
	digits, shift := strings.ToLower(word), 0
	if rest, ok := strings.CutSuffix(digits, "k"); ok {
		digits, shift = rest, 10
	} else if rest, ok := strings.CutSuffix(digits, "m"); ok {
		digits, shift = rest, 20
	}
	number, err := strconv.ParseUint(digits, 0, 64)
	return number << shift, err == nil
}

// Symbols lists the names that e mentions.
func (e *Expr) Symbols() []string {
	if e.Operator != "" {
		return append(e.Left.Symbols(), e.Right.Symbols()...)
	}
	if e.Symbol != "" {
		return []string{e.Symbol}
	}
	return nil
}

// Base gives the symbol that e is an offset from, or "" if e is a plain number. moves tells
// whether a symbol's value moves with the program; the distance between two such does not.
func (e *Expr) Base(moves func(symbol string) bool) string {
	if e.Operator == "" && e.Symbol != "" && moves(e.Symbol) {
		return e.Symbol
	}
	if e.Operator != "+" && e.Operator != "-" {
		return ""
	}
	left, right := e.Left.Base(moves), e.Right.Base(moves)
	if right == "" {
		return left
	}
	if left == "" && e.Operator == "+" {
		return right
	}
	return ""
}

// Evaluate computes e. It fails on a division by zero.
func (e *Expr) Evaluate(valueOf func(symbol string) uint64) (_ uint64, ok bool) {
	if e.Symbol != "" {
		return valueOf(e.Symbol), true
	}
	if e.Operator == "" {
		return e.Number, true
	}
	a, leftOK := e.Left.Evaluate(valueOf)
	b, rightOK := e.Right.Evaluate(valueOf)
	if !leftOK || !rightOK || b == 0 && (e.Operator == "/" || e.Operator == "%") {
		return 0, false
	}
	switch e.Operator {
	case "|":
		return a | b, true
	case "^":
		return a ^ b, true
	case "&":
		return a & b, true
	case "<<":
		return a << b, true
	case ">>":
		return a >> b, true
	case "+":
		return a + b, true
	case "-":
		return a - b, true
	case "*":
		return a * b, true
	case "/":
		return uint64(int64(a) / int64(b)), true
	default:
		return uint64(int64(a) % int64(b)), true
	}
}
