package softfloat

import (
	"math"
	"math/big"
)

// The transcendental functions are summed as series with bits to spare. Real
// processors promise theirs to within one unit in the last place, and differ from each other.

const workingBits = 160

func working() *big.Float                { return new(big.Float).SetPrec(workingBits) }
func whole(n int64) *big.Float           { return working().SetInt64(n) }
func sum(a, b *big.Float) *big.Float     { return working().Add(a, b) }
func less(a, b *big.Float) *big.Float    { return working().Sub(a, b) }
func product(a, b *big.Float) *big.Float { return working().Mul(a, b) }
func ratio(a, b *big.Float) *big.Float   { return working().Quo(a, b) }

// These constants have 128 bits of precision.
var (
	Pi     = Wide(false, 1, 0xc90fdaa22168c234, 0xc4c6628b80dc1cd1)
	Ln2    = Wide(false, -1, 0xb17217f7d1cf79ab, 0xc9e3b39803f2f6af)
	Log2E  = Wide(false, 0, 0xb8aa3b295c17f0bb, 0xbe87fed0691d3e89)
	Log2T  = Wide(false, 1, 0xd49a784bcd1b8afe, 0x492bf6ff4dafdb4d)
	Log102 = Wide(false, -2, 0x9a209a84fbcff798, 0x8f8959ac0b7c9178)

	// The x87 reduces angles by only this much of π/2.
	shortHalfPi = Wide(false, 0, 0xc90fdaa22168c234, 0xc000000000000000)
	one         = FromInt(1)
)

func (n Number) big() *big.Float {
	high, low := working().SetUint64(n.Mantissa), working().SetUint64(n.rest)
	x := sum(high.SetMantExp(high, int(n.Exp)-63), low.SetMantExp(low, int(n.Exp)-127))
	if n.Negative {
		x.Neg(x)
	}
	return x
}

func fromBig(x *big.Float) Number {
	fraction := working()
	exp := x.MantExp(fraction)
	fraction.SetMantExp(fraction.Abs(fraction), 64)
	high, _ := fraction.Uint64()
	fraction = less(fraction, working().SetUint64(high))
	low, _ := fraction.SetMantExp(fraction, 64).Uint64()
	return Wide(x.Signbit(), int32(exp)-1, high, low|min(high, 1))
}

// series sums terms from first, each the last times factor times next(n), for n = 1, 2...
func series(first, factor *big.Float, next func(n int64) (above, below int64)) *big.Float {
	total, term := first, first
	for n := int64(1); term.Sign() != 0 && total.MantExp(nil)-term.MantExp(nil) < workingBits; n++ {
		above, below := next(n)
		term = ratio(product(product(term, factor), whole(above)), whole(below))
		total = sum(total, term)
	}
	return total
}

// Exp2Minus1 returns 2^x - 1, which the x87 defines for x from -1 to 1.
func (e *Env) Exp2Minus1(x Number) Number {
	if result, decided := e.checkOperands(x, x); decided {
		return result
	}
	switch {
	case x.Class == Infinite && x.Negative:
		return one.Negated()
	case x.Class != Finite || compareMagnitudes(x, one) > 0:
		return x
	case compareMagnitudes(x, one) == 0 && x.Negative:
		return Wide(true, -1, leadingBit, 0)
	case compareMagnitudes(x, one) == 0:
		return one
	}
	t := product(x.big(), Ln2.big())
	return fromBig(series(t, t, func(n int64) (int64, int64) { return 1, n + 1 }))
}

// log2OnePlus returns log2(1+x) for a small x, from ln(1+x) = 2 atanh(x/(2+x)).
func log2OnePlus(x *big.Float) *big.Float {
	t := ratio(x, sum(x, whole(2)))
	atanh := series(t, product(t, t), func(n int64) (int64, int64) { return 2*n - 1, 2*n + 1 })
	return product(sum(atanh, atanh), Log2E.big())
}

// TimesLog2 returns y × log2(x).
func (e *Env) TimesLog2(y, x Number) Number {
	if result, decided := e.checkOperands(y, x); decided {
		return result
	}
	switch {
	case x.Class == Zero && y.Class == Finite:
		return e.dividedByZero(!y.Negative)
	case x.Class == Zero:
		return e.Mul(y, Number{Class: Infinite, Negative: true})
	case x.Negative:
		return e.invalid()
	case x.Class == Infinite:
		return e.Mul(y, x)
	case x.Mantissa == leadingBit:
		return e.Mul(y, FromInt(int64(x.Exp)))
	}
	exp := x.Exp + int32(x.Mantissa>>62&1) // leaves a factor from 3/4 to 3/2
	x.Exp -= exp
	return e.times(y, sum(whole(int64(exp)), log2OnePlus(less(x.big(), whole(1)))))
}

// TimesLog2OnePlus returns y × log2(1+x), which the x87 defines for a small x.
func (e *Env) TimesLog2OnePlus(y, x Number) Number {
	switch result, decided := e.checkOperands(y, x); {
	case decided:
		return result
	case x.Class == Zero:
		return e.Mul(y, x)
	case x.Class == Infinite || x.Exp >= -1:
		return e.TimesLog2(y, e.Add(x, one))
	}
	return e.times(y, log2OnePlus(x.big()))
}

func (e *Env) times(y Number, factor *big.Float) Number {
	if y.Class != Finite {
		return e.Mul(y, fromBig(factor))
	}
	return fromBig(product(y.big(), factor))
}

// Atan2 returns the angle of the point (x, y).
func (e *Env) Atan2(y, x Number) Number {
	if result, decided := e.checkOperands(y, x); decided {
		return result
	}
	var angle *big.Float // in the first quadrant
	switch quarterPi := ratio(Pi.big(), whole(4)); {
	case y.Class == Zero || x.Class == Infinite && y.Class == Finite:
		angle = whole(0)
	case x.Class == Infinite:
		angle = quarterPi
	case x.Class == Zero || y.Class == Infinite:
		angle = sum(quarterPi, quarterPi)
	case compareMagnitudes(y, x) > 0:
		angle = less(sum(quarterPi, quarterPi), arctangent(ratio(x.big(), y.big())))
	default:
		angle = arctangent(ratio(y.big(), x.big()))
	}
	if x.Negative {
		angle = less(Pi.big(), angle)
	}
	result := fromBig(angle)
	result.Negative = y.Negative
	return result
}

// arctangent is Euler's series for atan |t|, which gains at least a bit a term up to 1.
func arctangent(t *big.Float) *big.Float {
	square := product(t, t)
	onePlus := sum(square, whole(1))
	return series(ratio(t.Abs(t), onePlus), ratio(square, onePlus), func(n int64) (int64, int64) { return 2 * n, 2*n + 1 })
}

// Trigonometry returns the sine, cosine and tangent of x, whose magnitude must be under 2^63 if it is finite.
func (e *Env) Trigonometry(x Number) (sin, cos, tan Number) {
	switch result, decided := e.checkOperands(x, x); {
	case decided:
		return result, result, result
	case x.Class == Infinite:
		return e.invalid(), Indefinite, Indefinite
	case x.Class == Zero:
		return x, one, x
	}
	turns := ratio(x.big(), shortHalfPi.big())
	quarters, _ := sum(turns, big.NewFloat(math.Copysign(0.5, float64(turns.Sign())))).Int64()
	r := less(x.big(), product(whole(quarters), shortHalfPi.big()))
	square := product(r, r)
	s := series(r, square, func(n int64) (int64, int64) { return -1, 2 * n * (2*n + 1) })
	c := series(whole(1), square, func(n int64) (int64, int64) { return -1, 2 * n * (2*n - 1) })
	for range quarters & 3 {
		s, c = c, s.Neg(s)
	}
	return fromBig(s), fromBig(c), fromBig(ratio(s, c))
}
