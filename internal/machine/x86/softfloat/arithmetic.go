package softfloat

import (
	"cmp"
	"math"
	"math/bits"
)

// The operations return results that are still to be rounded.

func (e *Env) invalid() Number {
	e.Raised = e.Raised&^DenormalOperand | InvalidOperation
	return Indefinite
}

func (e *Env) dividedByZero(negative bool) Number {
	e.Raised = e.Raised&^DenormalOperand | DivideByZero
	return Number{Class: Infinite, Negative: negative}
}

// checkOperands raises the exceptions that two operands cause. If either is not a number, it decides the result.
func (e *Env) checkOperands(a, b Number) (result Number, decided bool) {
	switch {
	case a.Class == Malformed || b.Class == Malformed:
		return e.invalid(), true
	case a.Class != NaN && b.Class != NaN:
		if a.Denormal || b.Denormal {
			e.Raised |= DenormalOperand
		}
		return result, false
	case a.Signalling() || b.Signalling():
		e.Raised |= InvalidOperation
	}
	if a.Class != NaN || e.X87 && b.Class == NaN && (b.Mantissa > a.Mantissa || b.Mantissa == a.Mantissa && !b.Negative) {
		a = b
	}
	a.Mantissa |= quietBit
	return a, true
}

// Convert checks an operand that only changes format.
func (e *Env) Convert(n Number) Number {
	if result, decided := e.checkOperands(n, n); decided {
		return result
	}
	return n
}

func compareMagnitudes(a, b Number) int {
	if a.Class != Finite || b.Class != Finite {
		return cmp.Compare(a.Class, b.Class)
	}
	return cmp.Or(cmp.Compare(a.Exp, b.Exp), cmp.Compare(a.Mantissa, b.Mantissa))
}

// An Order is the result of a comparison.
type Order int

const (
	Less Order = iota - 1
	Equal
	Greater
	Unordered
)

// Compare compares a with b. Unless it is quiet, any NaN is an invalid operand.
func (e *Env) Compare(a, b Number, quiet bool) Order {
	if _, decided := e.checkOperands(a, b); decided {
		if !quiet {
			e.Raised |= InvalidOperation
		}
		return Unordered
	}
	order := Order(compareMagnitudes(a, b))
	if a.Negative != b.Negative && (a.Class != Zero || b.Class != Zero) {
		order = Greater
	}
	if a.Negative {
		return -order
	}
	return order
}

// Add returns a + b.
func (e *Env) Add(a, b Number) Number {
	if result, decided := e.checkOperands(a, b); decided {
		return result
	}
	order, opposite := compareMagnitudes(a, b), a.Negative != b.Negative
	if order < 0 {
		a, b = b, a
	}
	switch {
	case order == 0 && opposite && a.Class == Infinite:
		return e.invalid()
	case order == 0 && opposite:
		return Number{Negative: e.Rounding == Down}
	case a.Class == Infinite || b.Class == Zero:
		return a
	}
	// One bit of headroom takes the carry.
	aHigh, aLow := shiftRight(a.Mantissa, 0, 1)
	bHigh, bLow := shiftRight(b.Mantissa, 0, uint(a.Exp-b.Exp)+1)
	if opposite {
		low, borrow := bits.Sub64(aLow, bLow, 0)
		return Wide(a.Negative, a.Exp+1, aHigh-bHigh-borrow, low)
	}
	low, carry := bits.Add64(aLow, bLow, 0)
	return Wide(a.Negative, a.Exp+1, aHigh+bHigh+carry, low)
}

// Sub returns a - b.
func (e *Env) Sub(a, b Number) Number { return e.Add(a, b.Negated()) }

// Mul returns a × b.
func (e *Env) Mul(a, b Number) Number {
	if result, decided := e.checkOperands(a, b); decided {
		return result
	}
	negative := a.Negative != b.Negative
	switch {
	case max(a.Class, b.Class) == Infinite && min(a.Class, b.Class) == Zero:
		return e.invalid()
	case max(a.Class, b.Class) == Infinite:
		return Number{Class: Infinite, Negative: negative}
	}
	high, low := bits.Mul64(a.Mantissa, b.Mantissa)
	return Wide(negative, a.Exp+b.Exp+1, high, low)
}

// Div returns a / b.
func (e *Env) Div(a, b Number) Number {
	if result, decided := e.checkOperands(a, b); decided {
		return result
	}
	negative := a.Negative != b.Negative
	switch {
	case a.Class == b.Class && a.Class != Finite:
		return e.invalid()
	case a.Class == Infinite:
		return Number{Class: Infinite, Negative: negative}
	case b.Class == Zero:
		return e.dividedByZero(negative)
	case a.Class == Zero || b.Class == Infinite:
		return Number{Negative: negative}
	}
	high, remainder := bits.Div64(a.Mantissa>>1, a.Mantissa<<63, b.Mantissa)
	low, remainder := bits.Div64(remainder, 0, b.Mantissa)
	return Wide(negative, a.Exp-b.Exp, high, low|min(remainder, 1))
}

// Sqrt returns the square root of n.
func (e *Env) Sqrt(n Number) Number {
	if result, decided := e.checkOperands(n, n); decided {
		return result
	}
	switch {
	case n.Negative && n.Class != Zero:
		return e.invalid()
	case n.Class != Finite:
		return n
	}
	high, low := shiftRight(n.Mantissa, 0, uint(^n.Exp&1))
	// The host's root is good to 53 bits; start safely below it and try each lower bit in turn.
	root := uint64(math.Sqrt(float64(high))*(1<<31)-(1<<12)) << 1
	for step := uint64(1 << 14); step != 0; step >>= 1 {
		trial := root + step
		if h, l := bits.Mul64(trial, trial); trial > root && (h < high || h == high && l <= low) {
			root = trial
		}
	}
	h, l := bits.Mul64(root, root)
	left, borrow := bits.Sub64(low, l, 0)
	rest := min(left, 1)
	if high-h-borrow != 0 || left > root { // beyond (root + 1/2)²
		rest = 1<<63 | 1
	}
	return Wide(false, n.Exp>>1, root, rest)
}

// Remainder is one step of fprem, or of fprem1 if nearest. It reduces the
// exponent by at most 63, and reports whether more steps are needed.
func (e *Env) Remainder(a, b Number, nearest bool) (r Number, quotient uint64, partial bool) {
	if result, decided := e.checkOperands(a, b); decided {
		return result, 0, false
	}
	gap := a.Exp - b.Exp
	switch {
	case a.Class == Infinite || b.Class == Zero:
		return e.invalid(), 0, false
	case a.Class == Zero || b.Class == Infinite || gap < -1 || gap < 0 && !nearest:
		return a, 0, false
	case gap < 0 && a.Mantissa > b.Mantissa: // a is just over half of b
		return Wide(!a.Negative, a.Exp, b.Mantissa-(a.Mantissa-b.Mantissa), 0), 1, false
	case gap < 0:
		return a, 0, false
	case gap >= 64:
		gap, partial = gap&31|32, true
	}
	quotient, left := bits.Div64(a.Mantissa>>uint(64-gap), a.Mantissa<<uint(gap), b.Mantissa)
	if partial {
		quotient = 0
	} else if short := b.Mantissa - left; nearest && (left > short || left == short && quotient&1 != 0) {
		return Wide(!a.Negative, b.Exp, short, 0), quotient + 1, false
	}
	return Wide(a.Negative, a.Exp-gap, left, 0), quotient, partial
}

// Scale returns a × 2^b, with b cut to a whole number.
func (e *Env) Scale(a, b Number) Number {
	if result, decided := e.checkOperands(a, b); decided {
		return result
	}
	if b.Class == Infinite {
		if b.Negative {
			return e.Mul(a, Number{})
		}
		return e.Mul(a, b)
	}
	b.Exp = min(b.Exp, 20) // far enough to overflow or underflow anything
	cut := Env{Rounding: ToZero}
	a.Exp += int32(cut.ToInt(b, 32))
	return a
}

// Extract splits n into its exponent and a mantissa between 1 and 2.
func (e *Env) Extract(n Number) (exponent, mantissa Number) {
	if result, decided := e.checkOperands(n, n); decided {
		return result, result
	}
	switch n.Class {
	case Zero:
		return e.dividedByZero(true), n
	case Infinite:
		return Number{Class: Infinite}, n
	}
	return FromInt(int64(n.Exp)), Wide(n.Negative, 0, n.Mantissa, 0)
}
