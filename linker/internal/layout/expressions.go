package layout

import (
	"slices"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// An expression has one of three kinds of value: a plain number, an absolute address, or an offset in
// an output section. The last is what makes a symbol move with its section. Inside a section's braces,
// "." is such an offset, and so a number assigned there is taken for one too: in a section at 0x1000,
// "x = 0x10" gives x the address 0x1010. ABSOLUTE(0x10) says that 0x10 itself is meant.

type value struct {
	offset   uint64
	section  *OutputSection // nil for a number or an absolute address
	isNumber bool
}

func number(n uint64) value { return value{offset: n, isNumber: true} }

func (v value) address() uint64 {
	if v.section != nil {
		return v.section.Address + v.offset
	}
	return v.offset
}

// evaluation is what is known of the latest expression.
type evaluation struct {
	working       record.Working
	shown         map[*script.Expr]uint64 // what the working puts in place of a part; nil unless the record was asked for
	usedCounter   bool                    // its value came from ".", so a symbol with it lies beside some section
	notYetPlaced  *script.Expr            // an ADDR or LOADADDR in it, of a section further down
	namesAreAhead map[*script.Expr]bool
	offsets       []shownOffset
}

// evaluate gives an expression's value. What is settled further down has its value from the run before.
func (c *counter) evaluate(e *script.Expr) value {
	c.usedCounter, c.notYetPlaced = false, nil
	c.startWorking()
	v := c.valueOf(e)
	c.finishWorking(e, v) // working.go
	return v
}

// evaluateNow is for a value that decides where a section goes. Like GNU ld, it refuses to use the address of a later section.
func (c *counter) evaluateNow(e *script.Expr, purpose string) value {
	v := c.evaluate(e)
	if ahead := c.notYetPlaced; ahead != nil {
		c.complain(ahead.Blame(report.Error("forward-address", "expression", ahead.Op+"("+ahead.Name+")", "section", ahead.Name, "purpose", purpose)))
	}
	return v
}

func (c *counter) evaluateAsSymbol(e *script.Expr) value {
	dot := c.dot
	c.dot = c.visibleDot()
	defer func() { c.dot = dot }()
	return c.evaluate(e)
}

func (c *counter) visibleDot() uint64 {
	if c.current != nil {
		return c.dot
	}
	return c.dotForSymbols
}

// inCurrentSection takes a plain number for an offset, if this is inside an output section.
func (c *counter) inCurrentSection(v value) value {
	if v.isNumber {
		c.working.IsOffset = c.current != nil
		return value{offset: v.offset, section: c.current}
	}
	return v
}

// fromCounter gives an address in the way that "." has it.
func (c *counter) fromCounter(address uint64) value {
	c.usedCounter = true
	if c.current != nil {
		return value{offset: address - c.current.Address, section: c.current}
	}
	return value{offset: address}
}

// plain gives a number in the way that a literal has it: outside any section it counts as an absolute address.
func (c *counter) plain(n uint64) value {
	return value{offset: n, isNumber: c.current != nil || c.p.Script.SaneNumbers}
}

func (c *counter) absolute(v value) value {
	c.usedCounter = false
	return value{offset: v.address()}
}

func (c *counter) valueOf(e *script.Expr) value {
	switch {
	case e.Op == script.OpNumber:
		return c.plain(e.Number)
	case len(e.Args) == 0:
		v := c.valueOfName(e)
		c.show(e, v.address())
		return v
	case e.Op == script.OpChoice:
		condition := c.valueOf(e.Args[0])
		c.showOffset(e.Args[0], condition)
		if condition.offset != 0 {
			return c.valueOf(e.Args[1])
		}
		return c.valueOf(e.Args[2])
	case len(e.Args) == 2:
		return c.combine(e, c.valueOf(e.Args[0]), c.valueOf(e.Args[1]))
	}
	switch v := c.valueOf(e.Args[0]); e.Op {
	case "ALIGN", "BLOCK":
		c.show(e, c.dot)
		return c.fromCounter(script.RoundUp(c.dot, v.offset))
	case "NEXT":
		return value{offset: script.RoundUp(c.dot, c.absolute(v).offset)}
	case "ABSOLUTE":
		return c.absolute(v)
	case "SEGMENT_START":
		if start, isGiven := c.p.Options.SegmentStarts[e.Name]; isGiven {
			v.offset = start
		}
		c.show(e, v.offset)
		return c.fromCounter(v.offset)
	case "DATA_SEGMENT_END":
		c.endDataSegment(v.offset)
		return v
	case "ASSERT":
		if v.offset == 0 {
			c.complain(e.Blame(report.Error("script-assertion", "message", e.Name)))
		}
		return v
	default:
		c.showOffset(e.Args[0], v)
		v.offset, v.isNumber = script.Unary(e.Op, v.offset), v.isNumber || e.Op == "LOG2CEIL"
		if v.isNumber {
			v.section = nil
		}
		return v
	}
}

// combine applies an operator, or a function of two values. An offset and a number give an offset, and
// two offsets in one section give a number. Offsets in different sections are made absolute first.
func (c *counter) combine(e *script.Expr, a, b value) (result value) {
	if !a.isNumber && !b.isNumber && a.section != b.section {
		a, b = c.absolute(a), c.absolute(b)
	}
	result = b
	if b.isNumber {
		result = a
	}
	if isShift := e.Op == "+" && (a.isNumber || b.isNumber) || e.Op == "-" && !a.isNumber; !isShift {
		c.showOffset(e.Args[0], a)
		c.showOffset(e.Args[1], b)
	}
	switch e.Op {
	case "DATA_SEGMENT_ALIGN":
		result.offset = c.startDataSegment(a.offset, b.offset)
	case "DATA_SEGMENT_RELRO_END":
		result.offset = c.endRelro(a.offset, b.offset)
	default:
		var ok bool
		result.offset, ok = script.Binary(e.Op, a.offset, b.offset)
		if !ok {
			c.complain(e.Blame(report.Error("division-by-zero", "symbol", c.target())))
		}
	}
	switch {
	case e.IsCondition() && !isLiteral(e):
		return number(result.offset)
	case e.IsOperator() && a.isNumber == b.isNumber:
		return c.plain(result.offset)
	}
	return result
}

// isLiteral tells whether an expression is made of numbers alone, and so counts as one.
func isLiteral(e *script.Expr) bool {
	return e.Op == script.OpNumber || isWrittenWithSigns(e) && !slices.ContainsFunc(e.Args, func(arg *script.Expr) bool { return !isLiteral(arg) })
}

// isWrittenWithSigns tells an operator, such as - or <<, from a function, whose name is longer.
func isWrittenWithSigns(e *script.Expr) bool { return len(e.Args) > 0 && len(e.Op) <= 2 }

// valueOfName evaluates ".", a symbol, or a function that asks about a name.
func (c *counter) valueOfName(e *script.Expr) value {
	switch o := c.p.Options; e.Op {
	case script.OpCounter:
		return c.fromCounter(c.dot)
	case script.OpSymbol:
		return c.valueOfSymbol(e) // assignments.go
	case "DEFINED":
		return number(script.Truth(c.isDefinedSoFar(e.Name)))
	case "SIZEOF_HEADERS":
		return number(c.headersSize)
	case "ORIGIN":
		return c.fromCounter(c.regionNamed(e.Name, e.Span).Origin)
	case "LENGTH":
		return number(c.regionNamed(e.Name, e.Span).Length)
	case "CONSTANT":
		size := map[string]uint64{"MAXPAGESIZE": o.MaxPageSize, "COMMONPAGESIZE": o.CommonPageSize}[e.Name]
		if size == 0 {
			c.complain(e.Blame(report.Error("unknown-constant", "name", e.Name)))
		}
		return number(size)
	}
	return c.askAboutSection(e)
}

func (c *counter) askAboutSection(e *script.Expr) value {
	o := c.named(e.Name)
	if o == nil {
		c.complain(e.Blame(report.Error("undefined-section", "section", e.Name)))
		return number(0)
	}
	isAhead := o.loadedIn != c.run && o.exists
	switch e.Op {
	case "SIZEOF":
		c.noteAhead(e, isAhead)
		return number(o.Size)
	case "ALIGNOF":
		return number(script.Truth(o.exists) * o.strictestAlign())
	case "ADDR":
		isAhead = o.placedIn != c.run
	}
	c.noteAhead(e, isAhead)
	if isAhead {
		c.notYetPlaced = e
	}
	if e.Op == "ADDR" {
		return value{section: o}
	}
	return value{offset: o.LoadAddress}
}
