package x86

import (
	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/x86/softfloat"
)

// x87Basics holds loads, stores, the four operations and comparisons.
func x87Basics() table {
	all := table{
		x86asm.FLD:  onX87(0, loadFloat),
		x86asm.FILD: onX87(0, func(u *x87Unit) { u.push(softfloat.Pack80(u.source(true))) }),

		x86asm.FLDZ: pushing(softfloat.Number{}), x86asm.FLD1: pushing(softfloat.FromInt(1)),
		x86asm.FLDPI: pushing(softfloat.Pi), x86asm.FLDL2E: pushing(softfloat.Log2E), x86asm.FLDL2T: pushing(softfloat.Log2T),
		x86asm.FLDLN2: pushing(softfloat.Ln2), x86asm.FLDLG2: pushing(softfloat.Log102),

		x86asm.FST: onX87(0, storeFloat), x86asm.FSTP: onX87(1, storeFloat),
		x86asm.FIST: onX87(0, storeInteger), x86asm.FISTP: onX87(1, storeInteger),
		x86asm.FISTTP: onX87(1, func(u *x87Unit) {
			u.Rounding = softfloat.ToZero
			storeInteger(u)
		}),
		x86asm.FXCH: onX87(0, func(u *x87Unit) {
			other := u.last().reg
			a, b := u.bits(0), u.bits(other)
			u.setBits(0, b)
			u.setBits(other, a)
		}),

		x86asm.FCOM: onX87(0, compareToStatus(false, false)), x86asm.FUCOM: onX87(0, compareToStatus(false, true)),
		x86asm.FCOMP: onX87(1, compareToStatus(false, false)), x86asm.FUCOMP: onX87(1, compareToStatus(false, true)),
		x86asm.FCOMPP: onX87(2, compareToStatus(false, false)), x86asm.FUCOMPP: onX87(2, compareToStatus(false, true)),
		x86asm.FICOM: onX87(0, compareToStatus(true, false)), x86asm.FICOMP: onX87(1, compareToStatus(true, false)),
		x86asm.FCOMI: onX87(0, compareToFlags(false)), x86asm.FUCOMI: onX87(0, compareToFlags(true)),
		x86asm.FCOMIP: onX87(1, compareToFlags(false)), x86asm.FUCOMIP: onX87(1, compareToFlags(true)),
		x86asm.FTST: onX87(0, func(u *x87Unit) { u.setOrder(u.Compare(u.st(0), softfloat.Number{}, false)) }),
		x86asm.FXAM: onX87(0, examine),

		x86asm.FCMOVB: movingFloatIf(2), x86asm.FCMOVNB: movingFloatIf(3),
		x86asm.FCMOVE: movingFloatIf(4), x86asm.FCMOVNE: movingFloatIf(5),
		x86asm.FCMOVBE: movingFloatIf(6), x86asm.FCMOVNBE: movingFloatIf(7),
		x86asm.FCMOVU: movingFloatIf(10), x86asm.FCMOVNU: movingFloatIf(11),
	}
	family := func(operate floatOperation, plain, popping, integer x86asm.Op) {
		all[plain] = onX87(0, calculateOnStack(operate, false))
		all[popping] = onX87(1, calculateOnStack(operate, false))
		all[integer] = onX87(0, calculateOnStack(operate, true))
	}
	family((*softfloat.Env).Add, x86asm.FADD, x86asm.FADDP, x86asm.FIADD)
	family((*softfloat.Env).Mul, x86asm.FMUL, x86asm.FMULP, x86asm.FIMUL)
	family((*softfloat.Env).Sub, x86asm.FSUB, x86asm.FSUBP, x86asm.FISUB)
	family((*softfloat.Env).Div, x86asm.FDIV, x86asm.FDIVP, x86asm.FIDIV)
	family(reversed((*softfloat.Env).Sub), x86asm.FSUBR, x86asm.FSUBRP, x86asm.FISUBR)
	family(reversed((*softfloat.Env).Div), x86asm.FDIVR, x86asm.FDIVRP, x86asm.FIDIVR)
	return all
}

func reversed(operate floatOperation) floatOperation {
	return func(e *softfloat.Env, a, b softfloat.Number) softfloat.Number { return operate(e, b, a) }
}

func calculateOnStack(operate floatOperation, integer bool) func(*x87Unit) {
	return func(u *x87Unit) {
		var target Reg
		if u.in.count == 2 {
			target = u.in.args[0].reg
		}
		u.setPrecise(target, operate(&u.Env, u.st(target), u.source(integer)))
	}
}

// is80 reports whether the operand is a long double in memory, to which x86asm gives no size.
func (arg *operand) is80() bool { return arg.kind == inMemory && arg.size != 4 && arg.size != 8 }

func loadFloat(u *x87Unit) {
	switch arg := u.last(); {
	case arg.kind == inX87:
		value, underflows := u.bits(arg.reg), u.isEmpty(arg.reg)
		u.push(value)
		u.RoundedUp = u.RoundedUp && !underflows
	case arg.is80():
		var buf [size80]byte
		u.cpu.readBytes(u.cpu.address(u.in, arg), buf[:])
		u.push(read80(buf[:]))
	default:
		u.push(softfloat.Pack80(u.Convert(u.source(false))))
	}
}

func pushing(constant softfloat.Number) semantic {
	return onX87(0, func(u *x87Unit) {
		quiet := softfloat.Env{Rounding: u.Rounding}
		u.push(softfloat.Pack80(quiet.Round(constant, softfloat.Extended)))
	})
}

func storeFloat(u *x87Unit) {
	switch arg := u.last(); {
	case arg.kind == inX87:
		u.setBits(arg.reg, u.bits(0))
	case arg.is80():
		var buf [size80]byte
		put80(buf[:], u.bits(0))
		u.checkExceptions()
		u.cpu.writeBytes(u.cpu.address(u.in, arg), buf[:])
	default:
		n, format := u.st(0), formatOf(arg.size)
		n.Denormal = false // a store does not report one
		u.store(format.Pack(u.Round(u.Convert(n), format)))
	}
}

func storeInteger(u *x87Unit) { u.store(uint64(u.ToInt(u.st(0), 8*int32(u.in.size)))) }

func (u *x87Unit) setCodes(codes uint16) { u.status = u.status&^(c0|c2|c3) | codes }

func (u *x87Unit) setOrder(order softfloat.Order) { u.setCodes(uint16(orderBits(order) << 8)) }

func compareToStatus(integer, quiet bool) func(*x87Unit) {
	return func(u *x87Unit) { u.setOrder(u.Compare(u.st(0), u.source(integer), quiet)) }
}

func compareToFlags(quiet bool) func(*x87Unit) {
	return func(u *x87Unit) {
		order := u.Compare(u.st(0), u.source(false), quiet)
		u.checkExceptions()
		u.cpu.flags = flagsFromBits(orderBits(order))
	}
}

func examine(u *x87Unit) {
	n := u.ring[u.top].Unpack()
	codes := [...]uint16{softfloat.Zero: c3, softfloat.Finite: c2, softfloat.Infinite: c2 | c0, softfloat.NaN: c0, softfloat.Malformed: 0}[n.Class]
	if u.isEmpty(0) {
		codes = c3 | c0
	} else if n.Denormal {
		codes = c3 | c2
	}
	u.setCodes(codes | uint16(bit(n.Negative))*c1)
}

func movingFloatIf(cond condition) semantic {
	return onX87(0, func(u *x87Unit) {
		other := u.last().reg
		if u.isEmpty(0) || u.isEmpty(other) {
			u.faultStack()
			u.set(0, softfloat.Indefinite)
		} else if u.cpu.holds(cond) {
			u.setBits(0, u.bits(other))
		}
	})
}
