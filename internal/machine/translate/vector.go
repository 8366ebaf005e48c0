package translate

import (
	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/x86"
)

// This file translates the SSE instructions with which compilers copy structures, and the C library searches
// strings. Floating point is left to the interpreter.

func (f *function) vectorInstruction() bool {
	args := f.in.Args
	if len(args) < 2 || args[0].Kind != x86.InXMM && args[1].Kind != x86.InXMM {
		return false
	}
	a, b := f.vectorOf(args[0]), f.vectorOf(args[1])
	zeros := func() { f.vector(v128Const, [16]byte{}) }
	if op := laneOperation(f.in.Op); op != 0 {
		f.setVector(f.apply(op, a, b))
		return true
	}
	if size, first, ok := interleaving(f.in.Op); ok {
		f.setVector(f.shuffled(a, b, size, func(lane int) int { return first + lane/2 + lane%2*16/size }))
		return true
	}
	immediate := int(args[len(args)-1].Value & 0xff)
	switch f.in.Op {
	case x86asm.MOVAPS, x86asm.MOVAPD, x86asm.MOVDQA, x86asm.MOVUPS, x86asm.MOVUPD, x86asm.MOVDQU:
		f.setVector(b)
	case x86asm.MOVD, x86asm.MOVQ:
		f.moveLow(zeros)
	case x86asm.MOVSD_XMM:
		if args[0].Kind == args[1].Kind {
			f.moveLow(a)
		} else {
			f.moveLow(zeros)
		}
	case x86asm.MOVLPS, x86asm.MOVLPD:
		f.moveHalf(0, a, 0)
	case x86asm.MOVHPS, x86asm.MOVHPD:
		f.moveHalf(1, a, 1)
	case x86asm.MOVHLPS:
		f.moveHalf(0, a, 1)
	case x86asm.PANDN:
		f.setVector(f.apply(v128AndNot, b, a))
	case x86asm.PMOVMSKB:
		f.setExtended(func() { b(); f.op(i8x16Bitmask, extendU) })
	case x86asm.PSHUFD:
		f.setVector(f.shuffled(b, b, 4, func(lane int) int { return immediate >> (2 * lane) & 3 }))
	case x86asm.SHUFPS:
		f.setVector(f.shuffled(a, b, 4, func(lane int) int { return immediate>>(2*lane)&3 + lane/2*4 }))
	case x86asm.SHUFPD:
		f.setVector(f.shuffled(a, b, 8, func(lane int) int { return immediate>>lane&1 + lane*2 }))
	case x86asm.PSRLDQ:
		f.setVector(f.shuffled(a, zeros, 1, func(lane int) int { return min(lane+immediate, 16) }))
	case x86asm.PSLLDQ:
		f.setVector(f.shuffled(zeros, a, 1, func(lane int) int { return max(16+lane-immediate, 0) }))
	default:
		return false
	}
	return true
}

func laneOperation(op x86asm.Op) opcode {
	return map[x86asm.Op]opcode{
		x86asm.PAND: v128And, x86asm.POR: v128Or, x86asm.PXOR: v128Xor, x86asm.XORPS: v128Xor, x86asm.XORPD: v128Xor,
		x86asm.PCMPEQB: i8x16Eq, x86asm.PCMPEQW: i16x8Eq, x86asm.PCMPEQD: i32x4Eq, x86asm.PCMPGTB: i8x16GtS, x86asm.PCMPGTD: i32x4GtS,
		x86asm.PADDB: i8x16Add, x86asm.PADDD: i32x4Add, x86asm.PADDQ: i64x2Add,
		x86asm.PSUBB: i8x16Sub, x86asm.PSUBD: i32x4Sub, x86asm.PSUBQ: i64x2Sub,
		x86asm.PMINUB: i8x16MinU, x86asm.PMAXUB: i8x16MaxU,
	}[op]
}

// interleaving gives the size of the lanes that an instruction takes from its operands in turn, and the first of them.
func interleaving(op x86asm.Op) (size, first int, ok bool) {
	lanes, ok := map[x86asm.Op][2]int{
		x86asm.PUNPCKLBW: {1, 0}, x86asm.PUNPCKLWD: {2, 0}, x86asm.PUNPCKLDQ: {4, 0}, x86asm.PUNPCKHDQ: {4, 2},
		x86asm.PUNPCKLQDQ: {8, 0}, x86asm.MOVLHPS: {8, 0}, x86asm.PUNPCKHQDQ: {8, 1},
	}[op]
	return lanes[0], lanes[1], ok
}

func (f *function) vectorOf(arg x86.Operand) value {
	return func() {
		if arg.Kind == x86.InXMM {
			f.global(firstVector + uint32(arg.Reg))
			return
		}
		f.address(arg)
		f.access(v128Load, 0)
	}
}

func (f *function) setVector(v value) {
	if arg := f.in.Args[0]; arg.Kind == x86.InXMM {
		v()
		f.with(globalSet, firstVector+uint32(arg.Reg))
	} else {
		f.address(arg)
		v()
		f.access(v128Store, 0)
	}
}

// shuffled fills each lane of size bytes from the lane that pick names. The lanes of b are numbered after a's.
func (f *function) shuffled(a, b value, size int, pick func(lane int) int) value {
	var bytes [16]byte
	for i := range bytes {
		bytes[i] = byte(pick(i/size)*size + i%size)
	}
	return func() {
		a()
		b()
		f.vector(shuffle, bytes)
	}
}

func (f *function) moveLow(rest value) { f.moveHalf(0, rest, 0) }

// moveHalf moves an integer, or one half of a vector. If the destination is a vector, rest gives its other half.
func (f *function) moveHalf(to uint32, rest value, from uint32) {
	source := f.in.Args[1]
	half := f.unsigned(source)
	if source.Kind == x86.InXMM {
		half = func() {
			f.vectorOf(source)()
			f.with(i64x2ExtractLane, from)
		}
	}
	if f.in.Args[0].Kind != x86.InXMM {
		f.set(0, half)
		return
	}
	f.setVector(func() {
		rest()
		half()
		f.with(i64x2ReplaceLane, to)
	})
}
