package translate

import (
	"math/bits"

	"glasslink/internal/machine/accelerate"
	"glasslink/internal/machine/x86"
)

// An instruction that sets flags only keeps its operands. A later one that reads a condition computes it from
// them, and a flag goes to its global only where control leaves the straight line with that flag live. So if
// the code after them reads no flag,
//
//	cmp %rsi, %rdi
//	jl  less
//
// becomes only
//
//	global.get rdi; global.get rsi; i64.lt_s
//	if  (take the fuel)  br less  end

// A value writes code that pushes something. An integer is an i64, whose bits above its size may be anything.
type value func()

type pendingFlags struct {
	// each pushes a flag, as an i32 that is 0 or 1. It is nil for a flag that is in its global.
	each [accelerate.FlagCount]value
	// If the flags are those of a - b, then a condition is one comparison.
	a, b value
	size uint8
}

func (p *pendingFlags) set(flag flagSet, compute value) {
	p.each[bits.TrailingZeros8(uint8(flag))] = compute
}

func (p *pendingFlags) computed() (set flagSet) {
	for i, compute := range p.each {
		if compute != nil {
			set |= 1 << i
		}
	}
	return set
}

func (f *function) flag(flag flagSet) {
	i := bits.TrailingZeros8(uint8(flag))
	if compute := f.pending.each[i]; compute != nil {
		compute()
	} else {
		f.global(firstFlag + uint32(i))
	}
}

func (f *function) storeFlags(flags flagSet) {
	for i, compute := range f.pending.each {
		if compute != nil && flags&(1<<i) != 0 {
			compute()
			f.with(globalSet, firstFlag+uint32(i))
		}
	}
}

// condition pushes whether the current instruction's condition holds.
func (f *function) condition() {
	p, kind := &f.pending, f.in.Condition>>1
	comparisons := [8][2]opcode{ifBelow: {i32LtU, i64LtU}, ifEqual: {i32Eq, i64Eq}, ifBelowOrEqual: {i32LeU, i64LeU},
		ifLess: {i32LtS, i64LtS}, ifLessOrEqual: {i32LeS, i64LeS}}
	switch {
	case p.a != nil && comparisons[kind][0] != 0:
		f.compare(p.size, p.a, p.b, comparisons[kind][0], comparisons[kind][1])
	case kind == ifBelowOrEqual:
		f.flag(carry)
		f.flag(zero)
		f.op(i32Or)
	case kind >= ifLess:
		f.flag(sign)
		f.flag(overflow)
		f.op(i32Xor)
		if kind == ifLessOrEqual {
			f.flag(zero)
			f.op(i32Or)
		}
	default:
		f.flag(flagsRead(f.in))
	}
	if f.in.Condition&1 != 0 {
		f.op(i32Eqz)
	}
}

// compare extends narrow operands with their signs, which keeps their order as unsigned numbers too.
func (f *function) compare(size uint8, a, b value, narrow, wide opcode) {
	if size == 8 {
		a()
		b()
		f.op(wide)
		return
	}
	for _, operand := range []value{a, b} {
		operand()
		f.op([...][]opcode{1: {wrap, i32Extend8}, 2: {wrap, i32Extend16}, 4: {wrap}}[size]...)
	}
	f.op(narrow)
}

func (f *function) constant(n uint64) value { return func() { f.i64(n) } }
func (f *function) from(local uint32) value { return func() { f.local(local) } }

func (f *function) apply(op opcode, a, b value) value {
	return func() {
		a()
		b()
		f.op(op)
	}
}

// bit pushes one bit of a value, as a flag.
func (f *function) bit(v value, n uint64) value {
	return func() {
		v()
		f.i64(n, i64ShrU, wrap)
		f.i32(1, i32And)
	}
}

func (f *function) topBit(v value, size uint8) value { return f.bit(v, 8*uint64(size)-1) }

// resultFlags gives ZF, SF and PF of a result.
func (f *function) resultFlags(r value, size uint8) (p pendingFlags) {
	p.set(zero, func() { f.compare(size, r, f.constant(0), i32Eq, i64Eq) })
	p.set(sign, f.topBit(r, size))
	p.set(parity, func() {
		r()
		f.op(wrap)
		f.i32(0xff, i32And, i32Popcnt)
		f.i32(1, i32And, i32Eqz)
	})
	return p
}

// logicFlags are those of comparing the result with zero.
func (f *function) logicFlags(r value, size uint8) pendingFlags {
	p := f.resultFlags(r, size)
	p.set(carry, func() { f.i32(0) })
	p.set(overflow, func() { f.i32(0) })
	p.a, p.b, p.size = r, f.constant(0), size
	return p
}

// sumFlags describes a + b = r, with or without a carry into the lowest bit.
func (f *function) sumFlags(a, b, r value, size uint8) pendingFlags {
	p := f.resultFlags(r, size)
	p.set(carry, f.carryOut(a, b, r, size))
	p.set(overflow, f.overflowOf(a, b, r, size))
	return p
}

// differenceFlags describes a - b = r, which borrows when r + b = a carries.
func (f *function) differenceFlags(a, b, r value, size uint8) pendingFlags {
	p := f.resultFlags(r, size)
	p.set(carry, f.carryOut(r, b, a, size))
	p.set(overflow, f.overflowOf(r, b, a, size))
	return p
}

func (f *function) carryOut(a, b, sum value, size uint8) value {
	notSum := f.apply(i64Xor, sum, f.constant(^uint64(0)))
	return f.topBit(f.apply(i64Or, f.apply(i64And, a, b), f.apply(i64And, f.apply(i64Or, a, b), notSum)), size)
}

func (f *function) overflowOf(a, b, sum value, size uint8) value {
	return f.topBit(f.apply(i64And, f.apply(i64Xor, a, sum), f.apply(i64Xor, b, sum)), size)
}

// keep gives operand i as it is now, for flags that are computed later. Unless it is sure to last, it goes in a local.
func (f *function) keep(i int, local uint32, lasts bool) value {
	if arg := f.in.Args[i]; arg.Kind == x86.Immediate {
		return f.constant(arg.Value)
	} else if arg.Kind == x86.InRegister && lasts {
		return func() { f.global(uint32(arg.Reg)) }
	}
	return f.hold(local, f.operand(i))
}

func (f *function) hold(local uint32, v value) value {
	v()
	f.with(localSet, local)
	return f.from(local)
}

// onlyJumpsRead reports whether the current instruction's flags are dead before any register changes.
func (f *function) onlyJumpsRead() bool {
	pc := f.in.Next
	for in := f.at(pc); in != nil && in.IsConditionalJump(); in = f.at(pc) {
		pc = in.Next
	}
	return f.liveAt(pc) == 0
}
