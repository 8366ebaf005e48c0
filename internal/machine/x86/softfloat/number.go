// Package softfloat is IEEE 754 arithmetic as x86 processors do it, with mantissas of up
// to 64 bits, every rounding mode and the exception flags. Go's own floats offer none of these.
package softfloat

import "math/bits"

// Class is the kind of a Number.
type Class uint8

// Zero, Finite and Infinite are in order of magnitude.
const (
	Zero Class = iota
	Finite
	Infinite
	NaN
	Malformed // an 80-bit pattern that the x87 refuses, such as an unnormal
)

const (
	leadingBit = 1 << 63
	quietBit   = 1 << 62
)

// A Number is a value of any format. A finite one is Mantissa × 2^(Exp-63), with the top bit of Mantissa set.
type Number struct {
	Mantissa uint64
	rest     uint64 // before rounding, the next 64 bits; the lowest stands for all beyond
	Exp      int32
	Class    Class
	Negative bool
	Denormal bool // as an operand, it was stored denormal
}

// Indefinite is the NaN that an invalid operation gives.
var Indefinite = Number{Class: NaN, Negative: true, Mantissa: leadingBit | quietBit}

// Signalling reports whether n is a signalling NaN.
func (n Number) Signalling() bool { return n.Class == NaN && n.Mantissa&quietBit == 0 }

// Unordered reports whether n is not a number at all.
func (n Number) Unordered() bool { return n.Class >= NaN }

// Negated returns -n, but leaves a NaN alone.
func (n Number) Negated() Number {
	n.Negative = n.Negative != !n.Unordered()
	return n
}

// Wide returns high:low × 2^(exp-127), not yet rounded.
func Wide(negative bool, exp int32, high, low uint64) Number {
	if high == 0 {
		high, low, exp = low, 0, exp-64
	}
	if high == 0 {
		return Number{Negative: negative}
	}
	shift := uint(bits.LeadingZeros64(high))
	return Number{
		Class: Finite, Negative: negative, Exp: exp - int32(shift),
		Mantissa: high<<shift | low>>(64-shift), rest: low << shift,
	}
}

// FromInt converts an integer exactly.
func FromInt(i int64) Number {
	if i < 0 {
		return Wide(true, 63, uint64(-i), 0)
	}
	return Wide(false, 63, uint64(i), 0)
}

// A Format is a precision and a range of exponents.
type Format struct {
	Precision uint  // bits of mantissa, the leading one included
	MaxExp    int32 // also the bias
}

// These are the formats of float, double and long double.
var (
	Single   = Format{24, 127}
	Double   = Format{53, 1023}
	Extended = Format{64, 16383}
)

func (f Format) minExp() int32 { return 1 - f.MaxExp }

// fromFields builds a number from a biased exponent and a mantissa at the top of 64 bits.
func (f Format) fromFields(negative bool, biased int32, mantissa uint64) Number {
	switch {
	case biased == 0:
		n := Wide(negative, f.minExp(), mantissa, 0)
		n.Denormal = mantissa != 0
		return n
	case biased <= 2*f.MaxExp:
		return Number{Class: Finite, Negative: negative, Exp: biased - f.MaxExp, Mantissa: mantissa}
	case mantissa == leadingBit:
		return Number{Class: Infinite, Negative: negative}
	}
	return Number{Class: NaN, Negative: negative, Mantissa: mantissa}
}

func (f Format) fields(n Number) (signAndExp, mantissa uint64) {
	if n.Negative {
		signAndExp = 2 * uint64(f.MaxExp+1)
	}
	switch {
	case n.Class == Zero:
		return signAndExp, 0
	case n.Class != Finite:
		return signAndExp | uint64(2*f.MaxExp+1), n.Mantissa | leadingBit
	case n.Exp < f.minExp():
		return signAndExp, n.Mantissa >> uint(f.minExp()-n.Exp)
	}
	return signAndExp | uint64(n.Exp+f.MaxExp), n.Mantissa
}

// Unpack reads the bits of a Single or a Double.
func (f Format) Unpack(word uint64) Number {
	top := int32(word >> (f.Precision - 1))
	biased, mantissa := top&(2*f.MaxExp+1), word<<(64-f.Precision)&^leadingBit
	if biased != 0 {
		mantissa |= leadingBit
	}
	return f.fromFields(top&(2*f.MaxExp+2) != 0, biased, mantissa)
}

// Pack gives the bits of a Single or a Double, to which n must have been rounded.
func (f Format) Pack(n Number) uint64 {
	signAndExp, mantissa := f.fields(n)
	return signAndExp<<(f.Precision-1) | mantissa&^leadingBit>>(64-f.Precision)
}

// Bits80 is an Extended as it is stored. Its leading bit is explicit.
type Bits80 struct {
	Mantissa   uint64
	SignAndExp uint16
}

// Unpack reads the bits.
func (b Bits80) Unpack() Number {
	negative, biased := b.SignAndExp>>15 != 0, int32(b.SignAndExp&0x7fff)
	if biased != 0 && b.Mantissa&leadingBit == 0 {
		return Number{Class: Malformed, Negative: negative}
	}
	return Extended.fromFields(negative, biased, b.Mantissa)
}

// Pack80 gives the bits of a number that has been rounded to Extended, or to less.
func Pack80(n Number) Bits80 {
	signAndExp, mantissa := Extended.fields(n)
	return Bits80{mantissa, uint16(signAndExp)}
}
