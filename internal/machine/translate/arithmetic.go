package translate

import (
	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/x86"
)

// arithmetic translates an instruction that sets flags, or gives nil. If wanted is false, none of them is live.
func (f *function) arithmetic(wanted bool) *pendingFlags {
	if len(f.in.Args) == 0 || f.in.Args[0].Kind == x86.InXMM {
		return nil
	}
	size := f.in.Args[0].Size
	switch op := f.in.Op; op {
	case x86asm.CMP:
		lasts := f.onlyJumpsRead()
		return f.subtracted(f.keep(0, left, lasts), f.keep(1, right, lasts), size)
	case x86asm.TEST:
		if f.in.Args[0] == f.in.Args[1] {
			return new(f.logicFlags(f.keep(0, result, f.onlyJumpsRead()), size))
		}
		return new(f.logicFlags(f.hold(result, f.apply(i64And, f.operand(0), f.operand(1))), size))
	case x86asm.AND, x86asm.OR, x86asm.XOR:
		f.locate()
		r := f.apply(map[x86asm.Op]opcode{x86asm.AND: i64And, x86asm.OR: i64Or, x86asm.XOR: i64Xor}[op], f.operand(0), f.operand(1))
		if op == x86asm.XOR && f.in.Args[0] == f.in.Args[1] {
			f.setExtended(f.constant(0))
			return new(f.logicFlags(f.constant(0), size))
		}
		return new(f.logicFlags(f.setResult(r, wanted), size))
	case x86asm.ADD, x86asm.SUB, x86asm.INC, x86asm.DEC, x86asm.NEG:
		return f.addOrSubtract(wanted)
	case x86asm.ADC, x86asm.SBB:
		return f.withCarry()
	case x86asm.XADD:
		f.locate()
		a, b := f.hold(left, f.operand(0)), f.hold(right, f.operand(1))
		f.setBoth(f.apply(i64Add, a, b), a)
		return new(f.sumFlags(a, b, f.apply(i64Add, a, b), size))
	case x86asm.CMPXCHG:
		return f.compareAndExchange()
	case x86asm.MUL, x86asm.IMUL:
		return f.multiply(wanted)
	case x86asm.BSF, x86asm.BSR, x86asm.TZCNT:
		return f.scan()
	case x86asm.BT, x86asm.BTS, x86asm.BTR, x86asm.BTC:
		return f.testBit()
	}
	return f.shift(wanted)
}

// setResult writes the destination, and keeps its new value if flags are to be computed from it.
func (f *function) setResult(r value, wanted bool) value {
	if wanted {
		r = f.hold(result, r)
	}
	f.set(0, r)
	return f.from(result)
}

func (f *function) subtracted(a, b value, size uint8) *pendingFlags {
	p := f.differenceFlags(a, b, f.apply(i64Sub, a, b), size)
	p.a, p.b, p.size = a, b, size
	return &p
}

func (f *function) addOrSubtract(wanted bool) (after *pendingFlags) {
	f.locate()
	operand := func(i int, local uint32) value {
		if wanted {
			return f.keep(i, local, false)
		}
		return f.operand(i)
	}
	op, size := f.in.Op, f.in.Args[0].Size
	a, b := operand(0, left), f.constant(1)
	if len(f.in.Args) == 2 {
		b = operand(1, right)
	} else if op == x86asm.NEG {
		a, b = f.constant(0), a
	}
	if op == x86asm.ADD || op == x86asm.INC {
		f.set(0, f.apply(i64Add, a, b))
		after = new(f.sumFlags(a, b, f.apply(i64Add, a, b), size))
	} else {
		f.set(0, f.apply(i64Sub, a, b))
		after = f.subtracted(a, b, size)
	}
	if op == x86asm.INC || op == x86asm.DEC {
		after.set(carry, nil)
		after.a = nil
	}
	if !wanted {
		return new(pendingFlags)
	}
	return after
}

func (f *function) withCarry() *pendingFlags {
	in := f.hold(temporary, func() {
		f.flag(carry)
		f.op(extendU)
	})
	f.locate()
	a, b, size := f.keep(0, left, false), f.keep(1, right, false), f.in.Args[0].Size
	if f.in.Op == x86asm.ADC {
		return new(f.sumFlags(a, b, f.setResult(f.apply(i64Add, f.apply(i64Add, a, b), in), true), size))
	}
	return new(f.differenceFlags(a, b, f.setResult(f.apply(i64Sub, f.apply(i64Sub, a, b), in), true), size))
}

func (f *function) compareAndExchange() *pendingFlags {
	f.locate()
	accumulator := register(x86.RAX, f.in.Args[0].Size)
	expected, found := f.hold(left, f.valueOf(accumulator)), f.hold(right, f.operand(0))
	f.compare(accumulator.Size, expected, found, i32Eq, i64Eq)
	f.with(ifThen, void)
	f.set(0, f.operand(1))
	f.op(orElse)
	f.write(accumulator, found)
	f.op(end)
	return f.subtracted(expected, found, accumulator.Size)
}

func (f *function) multiply(wanted bool) *pendingFlags {
	args, size := f.in.Args, f.in.Args[0].Size
	if len(args) > 1 {
		product := f.apply(i64Mul, f.operand(len(args)-2), f.operand(len(args)-1))
		return new(f.resultFlags(f.setResult(product, wanted), size))
	}
	if size < 4 {
		return nil
	}
	extend := f.unsigned
	if f.in.Op == x86asm.IMUL {
		extend = f.signed
	}
	a, b := f.hold(left, extend(register(x86.RAX, size))), f.hold(right, extend(args[0]))
	low := f.apply(i64Mul, a, b)
	high := f.apply(i64ShrU, low, f.constant(32))
	if size == 8 {
		high = func() {
			a()
			b()
			f.with(call, highProductHelper)
		}
	}
	if size == 8 && f.in.Op == x86asm.IMUL { // a negative factor was taken for one that is 2^64 larger
		excess := func(factor, other value) value {
			return f.apply(i64And, f.apply(i64ShrS, factor, f.constant(63)), other)
		}
		high = f.apply(i64Sub, high, f.apply(i64Add, excess(a, b), excess(b, a)))
	}
	high = f.hold(result, high)
	f.write(register(x86.RAX, size), low)
	f.write(register(x86.RDX, size), high)
	after := f.resultFlags(low, size)
	if f.in.Op == x86asm.MUL {
		after.set(carry, f.apply(i64Ne, high, f.constant(0)))
		after.set(overflow, f.apply(i64Ne, high, f.constant(0)))
	}
	return &after
}

// divide takes a dividend that fits its low half. A division by zero, or by -1, may fault, and is interpreted.
func (f *function) divide() bool {
	size := f.in.Args[0].Size
	if size < 4 {
		return false
	}
	low, high := register(x86.RAX, size), register(x86.RDX, size)
	extend, extension, quotient, remainder := f.unsigned, f.constant(0), i64DivU, i64RemU
	if f.in.Op == x86asm.IDIV {
		extend, extension, quotient, remainder = f.signed, f.signOf(low), i64DivS, i64RemS
	}
	divisor := f.hold(temporary, extend(f.in.Args[0]))
	f.apply(i32Or, f.apply(i64Ne, extend(high), extension), f.apply(i64LeU, f.apply(i64Add, divisor, f.constant(1)), f.constant(1)))()
	f.interpretIf()
	f.write(high, f.apply(remainder, extend(low), divisor))
	f.write(low, f.apply(quotient, extend(low), divisor))
	return true
}
