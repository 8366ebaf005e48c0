package x86

import (
	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/x86/softfloat"
)

var x87Functions = table{
	x86asm.FCHS:    changingSign(func(signAndExp uint16) uint16 { return signAndExp ^ 1<<15 }),
	x86asm.FABS:    changingSign(func(signAndExp uint16) uint16 { return signAndExp &^ (1 << 15) }),
	x86asm.FSQRT:   onX87(0, func(u *x87Unit) { u.setPrecise(0, u.Sqrt(u.st(0))) }),
	x86asm.FRNDINT: onX87(0, func(u *x87Unit) { u.setBits(0, softfloat.Pack80(u.RoundToIntegral(u.Convert(u.st(0))))) }),
	x86asm.FSCALE:  onX87(0, func(u *x87Unit) { u.set(0, u.Scale(u.st(0), u.st(1))) }),
	x86asm.FXTRACT: onX87(0, func(u *x87Unit) { u.replaceWithTwo(u.Extract(u.st(0))) }),
	x86asm.FPREM:   takingRemainder(false),
	x86asm.FPREM1:  takingRemainder(true),

	x86asm.F2XM1:   onX87(0, func(u *x87Unit) { u.set(0, u.Exp2Minus1(u.st(0))) }),
	x86asm.FYL2X:   onX87(1, func(u *x87Unit) { u.set(1, u.TimesLog2(u.st(1), u.st(0))) }),
	x86asm.FYL2XP1: onX87(1, func(u *x87Unit) { u.set(1, u.TimesLog2OnePlus(u.st(1), u.st(0))) }),
	x86asm.FPATAN:  onX87(1, func(u *x87Unit) { u.set(1, u.Atan2(u.st(1), u.st(0))) }),

	x86asm.FSIN:    trigonometric(func(u *x87Unit, sin, _, _ softfloat.Number) { u.set(0, sin) }),
	x86asm.FCOS:    trigonometric(func(u *x87Unit, _, cos, _ softfloat.Number) { u.set(0, cos) }),
	x86asm.FSINCOS: trigonometric(func(u *x87Unit, sin, cos, _ softfloat.Number) { u.replaceWithTwo(sin, cos) }),
	x86asm.FPTAN: trigonometric(func(u *x87Unit, _, _, tan softfloat.Number) {
		if tan.Unordered() {
			u.replaceWithTwo(tan, tan)
		} else {
			u.replaceWithTwo(tan, softfloat.FromInt(1))
		}
	}),
}

func changingSign(change func(signAndExp uint16) uint16) semantic {
	return onX87(0, func(u *x87Unit) {
		value := u.bits(0)
		if !u.isEmpty(0) {
			value.SignAndExp = change(value.SignAndExp)
		}
		u.setBits(0, value)
	})
}

// replaceWithTwo replaces st(0) with under, and pushes over.
func (u *x87Unit) replaceWithTwo(under, over softfloat.Number) {
	underflows := u.isEmpty(0)
	if u.overflows() {
		under = softfloat.Indefinite
	}
	u.set(0, under)
	u.push(softfloat.Pack80(u.Round(over, softfloat.Extended)))
	u.RoundedUp = u.RoundedUp && !underflows
}

// takingRemainder leaves the quotient's low three bits in C0, C3 and C1, and sets C2 if unfinished.
func takingRemainder(nearest bool) semantic {
	return onX87(0, func(u *x87Unit) {
		r, q, partial := u.Remainder(u.st(0), u.st(1), nearest)
		u.set(0, r)
		u.status &^= c2
		if !r.Unordered() {
			u.setCodes(uint16(q>>2&1*c0 | q>>1&1*c3 | q&1*c1 | bit(partial)*c2))
		}
	})
}

// trigonometric leaves an angle of 2^63 or more alone, and says so in C2.
func trigonometric(keep func(u *x87Unit, sin, cos, tan softfloat.Number)) semantic {
	return onX87(0, func(u *x87Unit) {
		angle := u.st(0)
		if angle.Class == softfloat.Finite && angle.Exp >= 63 {
			u.status |= c2
			return
		}
		u.status &^= c2
		sin, cos, tan := u.Trigonometry(angle)
		keep(u, sin, cos, tan)
	})
}
