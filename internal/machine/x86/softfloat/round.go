package softfloat

// Rounding is a rounding mode, numbered as in MXCSR and the x87 control word.
type Rounding uint8

const (
	ToNearest Rounding = iota
	Down
	Up
	ToZero
)

// Exceptions is a set of flags, placed as in MXCSR and the x87 status word.
type Exceptions uint8

const (
	InvalidOperation Exceptions = 1 << iota
	DenormalOperand
	DivideByZero
	Overflow
	Underflow
	Inexact

	AllExceptions = 1<<iota - 1
)

// An Env says how to round, and collects the exceptions that are raised.
type Env struct {
	Rounding    Rounding
	Unmasked    Exceptions
	FlushToZero bool
	X87         bool // of two NaNs take the larger; SSE takes the first

	Raised    Exceptions
	RoundedUp bool // the last rounding made the magnitude larger
}

// shiftRight shifts 128 bits, keeping in the lowest bit whether any that fell off was set.
func shiftRight(high, low uint64, n uint) (uint64, uint64) {
	var lost uint64
	for ; n >= 64 && high|low != 0; n -= 64 {
		high, low, lost = 0, high, lost|low
	}
	if n < 64 {
		high, low, lost = high>>n, low>>n|high<<(64-n), lost|low<<(64-n)
	}
	if lost != 0 {
		low |= 1
	}
	return high, low
}

// roundAt rounds a finite number to a multiple of 2^unit.
func (e *Env) roundAt(n Number, unit int32) (rounded Number, inexact bool) {
	const half = 1 << 63
	kept, fraction := shiftRight(n.Mantissa, n.rest, uint(unit-(n.Exp-63)))
	if e.Rounding == ToNearest {
		e.RoundedUp = fraction > half || fraction == half && kept&1 != 0
	} else {
		e.RoundedUp = fraction != 0 && e.roundsAway(n.Negative)
	}
	if e.RoundedUp {
		kept++
		if kept == 0 {
			kept, unit = leadingBit, unit+1
		}
	}
	return Wide(n.Negative, unit+63, kept, 0), fraction != 0
}

func (e *Env) roundsAway(negative bool) bool {
	return e.Rounding == Down && negative || e.Rounding == Up && !negative
}

// Round returns the number of the format that stands for n.
func (e *Env) Round(n Number, f Format) Number {
	if n.Class != Finite {
		return n
	}
	rounded, inexact := e.roundAt(n, n.Exp-int32(f.Precision-1))
	switch {
	case rounded.Exp > f.MaxExp:
		e.Raised |= Overflow | Inexact
		e.RoundedUp = e.Rounding == ToNearest || e.roundsAway(n.Negative)
		if e.RoundedUp {
			return Number{Class: Infinite, Negative: n.Negative}
		}
		return Wide(n.Negative, f.MaxExp, ^uint64(0)<<(64-f.Precision), 0)
	case rounded.Exp < f.minExp():
		rounded, inexact = e.roundAt(n, f.minExp()-int32(f.Precision-1))
		if e.FlushToZero {
			rounded, inexact = Number{Negative: n.Negative}, true
		}
		if inexact || e.Unmasked&Underflow != 0 {
			e.Raised |= Underflow
		}
	}
	if inexact {
		e.Raised |= Inexact
	}
	return rounded
}

// RoundToIntegral returns the whole number that stands for n.
func (e *Env) RoundToIntegral(n Number) Number {
	if n.Class != Finite || n.Exp >= 63 {
		return n
	}
	rounded, inexact := e.roundAt(n, 0)
	if inexact {
		e.Raised |= Inexact
	}
	return rounded
}

// ToInt converts to a signed integer of width bits. What does not fit becomes the most negative one.
func (e *Env) ToInt(n Number, width int32) int64 {
	before := e.Raised
	n = e.RoundToIntegral(n)
	switch {
	case n.Class == Zero:
		return 0
	case n.Class == Finite && n.Exp < width-1:
		magnitude := int64(n.Mantissa >> uint(63-n.Exp))
		if n.Negative {
			return -magnitude
		}
		return magnitude
	case n.Class != Finite || n.Exp >= width || !n.Negative || n.Mantissa != leadingBit:
		e.Raised, e.RoundedUp = before|InvalidOperation, false
	}
	return -1 << (width - 1)
}
