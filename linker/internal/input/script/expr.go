package script

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
)

// Expr is an expression.
type Expr struct {
	Span
	Op        string // one of the constants below, an operator as in C, or a function's name
	Number    uint64
	Name      string // of a symbol, or what a function such as ADDR asks about
	Args      []*Expr
	IsImplied bool // the script does not spell it out: x += 4 implies x + 4
}

// These are the values of Op that a script does not spell.
const (
	OpNumber  = "number"
	OpSymbol  = "symbol"
	OpCounter = "."
	OpChoice  = "?:"
)

// precedence says how tightly each operator with two operands binds, as in C.
var precedence = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, ">": 7, "<=": 7, ">=": 7,
	"<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
}

// signature says what a built-in function takes: perhaps a name, and then some expressions.
type signature struct {
	name         bool
	fewest, most int
}

var functions = map[string]signature{
	"ABSOLUTE": {false, 1, 1}, "ALIGN": {false, 1, 2}, "BLOCK": {false, 1, 1}, "NEXT": {false, 1, 1}, "LOG2CEIL": {false, 1, 1},
	"MAX": {false, 2, 2}, "MIN": {false, 2, 2},
	"DATA_SEGMENT_ALIGN": {false, 2, 2}, "DATA_SEGMENT_RELRO_END": {false, 2, 2}, "DATA_SEGMENT_END": {false, 1, 1},
	"ADDR": {name: true}, "LOADADDR": {name: true}, "SIZEOF": {name: true}, "ALIGNOF": {name: true},
	"ORIGIN": {name: true}, "LENGTH": {name: true}, "DEFINED": {name: true}, "CONSTANT": {name: true},
	"SEGMENT_START": {true, 1, 1},
}

func (l *lexer) expression() (e *Expr) {
	start := l.next()
	e = l.binary(1)
	if l.take("?") {
		e = &Expr{Op: OpChoice, Args: []*Expr{e, {}, {}}}
		l.nested(func() {
			e.Args[1] = l.expression()
			l.expect(":")
			e.Args[2] = l.expression()
		})
		e.Span = l.since(start)
	}
	return e
}

// binary reads operands, and the operators between them that bind at least so tightly.
func (l *lexer) binary(tightness int) *Expr {
	start := l.next()
	left := l.operand()
	for operands := 1; precedence[l.peekOperator()] >= tightness; operands++ {
		if operands > maxDepth {
			l.stop(l.here().Blame(report.Error("expression-too-long", "file", l.source.Name, "line", l.line(l.at), "limit", maxDepth)))
		}
		operator := l.peekOperator()
		l.take(operator)
		left = &Expr{Op: operator, Args: []*Expr{left, l.binary(precedence[operator] + 1)}}
		left.Span = l.since(start)
	}
	return left
}

func (l *lexer) peekOperator() string {
	if l.done() || l.sees(Discard) {
		return ""
	}
	if two := l.text[l.at:min(l.at+2, len(l.text))]; precedence[two] > 0 {
		return two
	}
	return l.text[l.at : l.at+1]
}

func (l *lexer) operand() *Expr {
	e, start := &Expr{Op: OpNumber}, l.next()
	switch word := l.peek(&inExpression); {
	case l.sees("("):
		l.inParentheses(func() { e = l.expression() })
		return e
	case l.take("+"):
		l.nested(func() { e = l.operand() })
		return e
	case l.take("-"), l.take("~"), l.take("!"):
		e.Op, e.Args = l.since(start).Text(), []*Expr{{}}
		l.nested(func() { e.Args[0] = l.operand() })
	case l.number(e):
	case word == "" && !l.sees(`"`), strings.HasPrefix(word, "/"):
		l.fail("EXPRESSION")
	case word == "." || word == "SIZEOF_HEADERS":
		e.Op = l.word(&inExpression)
	case word == "ASSERT":
		l.assertion(e)
	case functions[word] != signature{}:
		l.call(e)
	default:
		e.Op, e.Name = OpSymbol, l.word(&inExpression)
	}
	e.Span = l.since(start)
	return e
}

func (l *lexer) call(e *Expr) {
	e.Op = l.word(&inExpression)
	takes := functions[e.Op]
	l.inParentheses(func() {
		if takes.name && takes.most == 0 {
			e.Name = l.word(&inCommand)
			return
		} else if takes.name {
			e.Name = l.word(&inExpression)
			l.expect(",")
		}
		for e.Args = []*Expr{l.expression()}; len(e.Args) < takes.most && (len(e.Args) < takes.fewest || l.sees(",")); {
			l.expect(",")
			e.Args = append(e.Args, l.expression())
		}
	})
}

// assertion reads ASSERT(condition, message), which is an expression as well as a statement.
func (l *lexer) assertion(e *Expr) {
	start := l.next()
	e.Op = l.word(&inExpression)
	l.inParentheses(func() {
		e.Args = []*Expr{l.expression()}
		l.expect(",")
		e.Name = l.word(&inExpression)
	})
	e.Span = l.since(start)
}

// suffixBases gives the base of a number that ends with a letter, as 0ffh does.
var suffixBases = map[byte]int{'h': 16, 'x': 16, 'd': 10, 'o': 8, 'b': 2}

// number takes a number, if one is next. It may be written as in C, perhaps with K or M after it,
// or as in an assembler: $ff, 0ffh, 101b. By that last rule even the word "add" is a number.
func (l *lexer) number(e *Expr) bool {
	word, _, _ := strings.Cut(l.peek(&inExpression), "/")
	digits, base, shift := strings.ToLower(word), 10, 0
	isMadeOf := func(text, allowed string) bool { return text != "" && strings.Trim(text, allowed) == "" }
	const decimal, hexadecimal = "0123456789", "0123456789abcdef"
	if word == "" {
		return false
	}
	last := len(digits) - 1
	if suffixBase := suffixBases[digits[last]]; suffixBase != 0 && isMadeOf(digits[:last], hexadecimal) {
		digits, base = digits[:last], suffixBase
	} else {
		if power := strings.IndexByte("km", digits[last]); power >= 0 {
			digits, shift = digits[:last], 10*(power+1)
		}
		switch {
		case strings.HasPrefix(digits, "0x") && isMadeOf(digits[2:], hexadecimal):
			digits, base = digits[2:], 16
		case strings.HasPrefix(digits, "$") && isMadeOf(digits[1:], hexadecimal):
			digits, base = digits[1:], 16
		case isMadeOf(digits, decimal) && digits[0] == '0':
			base = 8
		case isMadeOf(digits, decimal):
		case isMadeOf(word[:1], decimal):
			l.fail("NUMBER")
			return true
		default:
			return false
		}
	}
	start := l.at
	l.advance(len(word))
	// Like C's strtoul, GNU ld reads as far as the digits suit the base, and stops growing at 64 bits.
	valid := digits[:len(digits)-len(strings.TrimLeft(digits, hexadecimal[:base]))]
	number, err := strconv.ParseUint("0"+valid, base, 64)
	e.Number = number << shift
	if err != nil || valid != digits || word[0] > '9' {
		l.warn(l.since(start), report.New(diag.Caution, "odd-number", "word", word, "value", report.Hex(e.Number)))
	}
	return true
}

// Walk calls visit for e and for each expression inside it. e may be nil.
func (e *Expr) Walk(visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// Symbols lists the symbols that e reads, in order, with repeats.
func (e *Expr) Symbols() (names []string) {
	e.Walk(func(e *Expr) {
		if e.Op == OpSymbol {
			names = append(names, e.Name)
		}
	})
	return names
}

// IsOperator tells whether e is an operator between two operands.
func (e *Expr) IsOperator() bool { return len(e.Args) == 2 && precedence[e.Op] > 0 }

// IsCondition tells whether e is an operator that gives 1 or 0.
func (e *Expr) IsCondition() bool {
	return slices.Contains([]string{"||", "&&", "==", "!=", "<", ">", "<=", ">="}, e.Op)
}

// Unary applies an operator, or LOG2CEIL, to one number.
func Unary(op string, a uint64) uint64 {
	switch op {
	case "-":
		return -a
	case "~":
		return ^a
	case "LOG2CEIL":
		return uint64(bits.Len64(max(a, 1) - 1))
	}
	return Truth(a == 0)
}

// Binary applies an operator, or MAX, MIN or ALIGN, to two numbers. It fails on a division by zero.
// Only division takes the numbers as signed.
func Binary(op string, a, b uint64) (_ uint64, ok bool) {
	switch op {
	case "/", "%":
		if b == 0 {
			return 0, false
		} else if op == "/" {
			return uint64(int64(a) / int64(b)), true
		}
		return uint64(int64(a) % int64(b)), true
	case "+":
		return a + b, true
	case "-":
		return a - b, true
	case "*":
		return a * b, true
	case "&":
		return a & b, true
	case "|":
		return a | b, true
	case "^":
		return a ^ b, true
	case "<<":
		return a << (b % 64), true
	case ">>":
		return a >> (b % 64), true
	case "MAX":
		return max(a, b), true
	case "MIN":
		return min(a, b), true
	case "ALIGN":
		return RoundUp(a, b), true
	}
	return Truth(compare(op, a, b)), true
}

func compare(op string, a, b uint64) bool {
	switch op {
	case "||":
		return a != 0 || b != 0
	case "&&":
		return a != 0 && b != 0
	case "==":
		return a == b
	case "!=":
		return a != b
	case "<":
		return a < b
	case ">":
		return a > b
	case "<=":
		return a <= b
	}
	return a >= b
}

// RoundUp gives the first multiple of step, which need not be a power of two, at or above value.
func RoundUp(value, step uint64) uint64 {
	if step <= 1 {
		return value
	}
	return (value + step - 1) / step * step
}

// Truth gives a condition as a number.
func Truth(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

// constant computes an expression that has only numbers in it.
func (e *Expr) constant() (_ uint64, ok bool) {
	var args []uint64
	for _, arg := range e.Args {
		value, ok := arg.constant()
		if !ok {
			return 0, false
		}
		args = append(args, value)
	}
	switch {
	case e.Op == OpNumber:
		return e.Number, true
	case e.Op == OpChoice:
		return args[2-Truth(args[0] != 0)], true
	case e.IsOperator(), e.Op == "MAX", e.Op == "MIN":
		return Binary(e.Op, args[0], args[1])
	case len(args) == 1 && (len(e.Op) == 1 || e.Op == "LOG2CEIL"):
		return Unary(e.Op, args[0]), true
	}
	return 0, false
}
