package translate

import (
	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/x86"
)

// This file translates shifts, rotations, and the instructions that find or change one bit.

func countMask(size uint8) uint64 { return max(31, 8*uint64(size)-1) }

// constantCount gives how far an instruction shifts, or 0 if that is in a register.
func constantCount(in *x86.Instruction) uint64 {
	if count := in.Args[len(in.Args)-1]; count.Kind == x86.Immediate {
		return count.Value & countMask(in.Args[0].Size)
	}
	return 0
}

func (f *function) shift(wanted bool) *pendingFlags {
	arg, op, n := f.in.Args[0], f.in.Op, constantCount(f.in)
	count := f.constant(n)
	if n == 0 {
		count = f.apply(i64And, f.operand(len(f.in.Args)-1), f.constant(countMask(arg.Size)))
	}
	f.locate()
	a, shifted := f.unsigned(arg), i64ShrU
	switch op {
	case x86asm.SHL:
		a, shifted = f.operand(0), i64Shl
	case x86asm.SAR:
		a, shifted = f.signed(arg), i64ShrS
	case x86asm.SHR:
	default:
		return f.rotate(count)
	}
	if !wanted {
		f.set(0, f.apply(shifted, a, count))
		return new(pendingFlags)
	}
	a = f.hold(left, a)
	r := f.setResult(f.apply(shifted, a, count), true)
	after := f.resultFlags(r, arg.Size)
	if op == x86asm.SHL {
		last := f.apply(i64Shl, a, f.constant(n-1))
		after.set(carry, f.topBit(last, arg.Size))
		after.set(overflow, f.topBit(f.apply(i64Xor, last, r), arg.Size))
		return &after
	}
	after.set(carry, f.bit(a, n-1))
	after.set(overflow, func() { f.i32(0) })
	if op == x86asm.SHR {
		after.set(overflow, f.topBit(a, arg.Size))
	}
	return &after
}

// rotate also translates the double shifts, which rotate another register's bits in.
func (f *function) rotate(count value) *pendingFlags {
	arg, op := f.in.Args[0], f.in.Op
	fill, out, in := arg, i64Shl, i64ShrU
	if op == x86asm.SHLD || op == x86asm.SHRD {
		fill = f.in.Args[1]
	}
	if op == x86asm.ROR || op == x86asm.SHRD {
		out, in = in, out
	}
	if arg.Size < 4 && (fill != arg || len(f.in.Args) > 2) {
		return nil
	}
	// The other bits move by the width less the count. That takes two steps, since it may be 64.
	last := f.constant(8*uint64(arg.Size) - 1)
	count = f.hold(temporary, f.apply(i64And, count, last))
	rest := f.apply(in, f.apply(in, f.unsigned(fill), f.constant(1)), f.apply(i64Sub, last, count))
	f.set(0, f.apply(i64Or, f.apply(out, f.unsigned(arg), count), rest))
	return new(pendingFlags)
}

func (f *function) scan() *pendingFlags {
	size, word := f.in.Args[0].Size, f.hold(left, f.unsigned(f.in.Args[1]))
	if f.in.Op == x86asm.TZCNT {
		stopped := f.apply(i64Or, word, f.constant(^mask(size)))
		after := f.logicFlags(f.setResult(func() { stopped(); f.op(i64Ctz) }, true), 8)
		after.set(carry, f.apply(i64Eq, word, f.constant(0)))
		after.set(overflow, func() { f.i32(0) })
		after.a = nil
		return &after
	}
	position := func() { word(); f.op(i64Ctz) }
	if f.in.Op == x86asm.BSR {
		position = f.apply(i64Sub, f.constant(63), func() { word(); f.op(i64Clz) })
	}
	f.apply(i64Ne, word, f.constant(0))()
	f.with(ifThen, void)
	f.setExtended(position)
	f.op(end)
	return new(f.logicFlags(word, 8))
}

func (f *function) testBit() *pendingFlags {
	args := f.in.Args
	if args[0].Kind == x86.InMemory && args[1].Kind != x86.Immediate {
		return nil // the bit may lie outside the operand
	}
	f.locate()
	number := f.apply(i64And, f.operand(1), f.constant(8*uint64(args[0].Size)-1))
	word, selected := f.hold(left, f.operand(0)), f.hold(right, f.apply(i64Shl, f.constant(1), number))
	was := f.apply(i64And, word, selected)
	switch f.in.Op {
	case x86asm.BTS:
		f.set(0, f.apply(i64Or, word, selected))
	case x86asm.BTR:
		f.set(0, f.apply(i64Xor, word, was))
	case x86asm.BTC:
		f.set(0, f.apply(i64Xor, word, selected))
	}
	after := new(pendingFlags)
	after.set(carry, f.apply(i64Ne, was, f.constant(0)))
	after.set(overflow, func() { f.i32(0) })
	return after
}
