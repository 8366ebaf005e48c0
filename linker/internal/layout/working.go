package layout

import (
	"slices"
	"strconv"
	"strings"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// While an expression is evaluated for the record, the value of each name in it is noted. Its working
// is then its own text, with those values in place of the names.

func (c *counter) startWorking() {
	if c.p.Journal != nil {
		c.working, c.shown, c.namesAreAhead = record.Working{}, map[*script.Expr]uint64{}, map[*script.Expr]bool{}
	}
}

func (c *counter) show(e *script.Expr, n uint64) {
	if c.shown != nil {
		c.shown[e] = n
	}
}

func (c *counter) noteAhead(e *script.Expr, isAhead bool) {
	if c.shown != nil && isAhead {
		c.namesAreAhead[e] = true
	}
}

// showOffset notes that an operator worked on an offset, where a reader would expect an address.
func (c *counter) showOffset(e *script.Expr, v value) {
	if c.shown != nil && v.section != nil && v.section.Address != 0 {
		c.offsets, c.working.UsesOffsets = append(c.offsets, shownOffset{e, v.offset}), true
	}
}

type shownOffset struct {
	of     *script.Expr
	offset uint64
}

func (c *counter) finishWorking(whole *script.Expr, v value) {
	if c.shown == nil {
		return
	}
	w := &c.working
	w.Text, w.Numbers, w.Value = spell(whole), c.withNumbers(whole), v.address()
	c.offsets = c.offsets[:0]
	const mostNames = 20
	whole.Walk(func(e *script.Expr) {
		n, isShown := c.shown[e]
		name := record.NamedValue{Value: n, Forward: c.namesAreAhead[e]}
		if !isShown || len(w.Names) == mostNames {
			return
		}
		name.Text = spell(e)
		if len(e.Args) > 0 && e.Op != "SEGMENT_START" { // ALIGN read the counter
			name.Text = "."
		}
		if !slices.Contains(w.Names, name) {
			w.Names = append(w.Names, name)
		}
	})
}

// spell gives an expression's text on one line. The linker makes up some, for OVERLAY.
func spell(e *script.Expr) string {
	switch text := strings.Join(strings.Fields(e.Text()), " "); {
	case e.Name != "" && len(e.Args) == 0 && e.Op != script.OpSymbol && e.Op != script.OpCounter:
		return e.Op + "(" + e.Name + ")"
	case e.IsOperator() && e.IsImplied:
		return spell(e.Args[0]) + " " + e.Op + " " + parenthesised(e.Args[1], spell(e.Args[1]))
	default:
		return text
	}
}

func parenthesised(e *script.Expr, text string) string {
	if (e.IsOperator() || e.Op == script.OpChoice) && strings.Contains(text, " ") {
		return "(" + text + ")"
	}
	return text
}

func (c *counter) withNumbers(e *script.Expr) string {
	if i := slices.IndexFunc(c.offsets, func(s shownOffset) bool { return s.of == e }); i >= 0 {
		return numeral(c.offsets[i].offset)
	}
	n, isShown := c.shown[e]
	if isShown && (len(e.Args) == 0 || e.Op == "SEGMENT_START") {
		return numeral(n)
	} else if len(e.Args) == 0 || e.Op == "SEGMENT_START" {
		return spell(e)
	}
	var args, operands []string
	for i, arg := range e.Args {
		args = append(args, c.withNumbers(arg))
		operands = append(operands, parenthesised(arg, args[i]))
	}
	switch {
	case e.Op == script.OpChoice:
		return operands[0] + " ? " + operands[1] + " : " + operands[2]
	case e.IsOperator() && e.Args[0].Op == e.Op:
		return args[0] + " " + e.Op + " " + operands[1]
	case e.IsOperator():
		return operands[0] + " " + e.Op + " " + operands[1]
	case len(e.Args) == 1 && isWrittenWithSigns(e):
		return e.Op + operands[0]
	case e.Op == "ASSERT":
		return args[0]
	case isShown: // ALIGN(n) is short for ALIGN(., n)
		return "ALIGN(" + numeral(n) + ", " + args[0] + ")"
	}
	return e.Op + "(" + strings.Join(args, ", ") + ")"
}

func numeral(n uint64) string {
	if n < 10 {
		return strconv.FormatUint(n, 10)
	}
	return report.Hex(n)
}
