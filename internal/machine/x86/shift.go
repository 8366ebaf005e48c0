package x86

import (
	"math/bits"

	"golang.org/x/arch/x86/x86asm"
)

var shifts = table{
	x86asm.SHL: shifting(shiftLeft),
	x86asm.SHR: shifting(shiftRight),
	x86asm.SAR: shifting(shiftRightSigned),
	x86asm.ROL: shifting(rotateLeft),
	x86asm.ROR: shifting(rotateRight),
	x86asm.RCL: shifting(rotateLeftThroughCarry),
	x86asm.RCR: shifting(rotateRightThroughCarry),

	x86asm.SHLD: shiftDouble,
	x86asm.SHRD: shiftDouble,

	x86asm.BT:  testingBit(nil),
	x86asm.BTS: testingBit(func(word, mask uint64) uint64 { return word | mask }),
	x86asm.BTR: testingBit(func(word, mask uint64) uint64 { return word &^ mask }),
	x86asm.BTC: testingBit(func(word, mask uint64) uint64 { return word ^ mask }),

	x86asm.BSF: scanning(bits.TrailingZeros64),
	x86asm.BSR: scanning(func(word uint64) int { return bits.Len64(word) - 1 }),
	// gcc emits tzcnt even for processors that execute it as bsf.
	x86asm.TZCNT: countingZeros(func(word uint64, _ uint8) int { return bits.TrailingZeros64(word) }),
	x86asm.LZCNT: countingZeros(func(word uint64, u uint8) int { return bits.LeadingZeros64(word << u) }),
	x86asm.POPCNT: func(c *CPU, in *instruction) {
		word := c.get(in, 1)
		c.set(in, 0, uint64(bits.OnesCount64(word)))
		c.flags = flagsFromBits(bit(word == 0) * ZF)
	},
}

// countMask keeps the bits of a shift count that the processor reads.
func countMask(unused uint8) uint64 { return 31 | bit(unused == 0)<<5 }

// shifting wraps an operation whose count is not zero. A count of zero keeps the flags.
func shifting(operate operation) semantic {
	return updating(func(a, count uint64, u uint8, before flags) (uint64, flags) {
		count &= countMask(u)
		if count == 0 {
			return a, before
		}
		return operate(a, count, u, before)
	})
}

func shiftLeft(a, count uint64, u uint8, _ flags) (uint64, flags) {
	last := a << (u & 63) << ((count - 1) & 63) // its top two bits are CF and CF^OF
	return a << (count & 63), flags{last << 1, last & (3 << 62), u}
}

func shiftRight(a, count uint64, u uint8, _ flags) (uint64, flags) {
	last := a >> ((count - 1) & 63)
	return last >> 1, flags{last >> 1 << (u & 63), last<<63 | (last<<63^a<<(u&63))>>63<<62, u}
}

func shiftRightSigned(a, count uint64, u uint8, _ flags) (uint64, flags) {
	last := int64(a<<(u&63)) >> (u & 63) >> ((count - 1) & 63)
	return uint64(last >> 1), flags{uint64(last>>1) << (u & 63), uint64(last&1) * (3 << 62), u}
}

func rotateLeft(a, count uint64, u uint8, f flags) (uint64, flags) {
	width := uint64(64 - u)
	count &= width - 1
	r := a<<count | a>>(width-count)
	return r, f.with(r&1, r&1^r<<u>>63)
}

func rotateRight(a, count uint64, u uint8, f flags) (uint64, flags) {
	r, _ := rotateLeft(a, -count, u, f)
	return r, f.with(r<<u>>63, (r^r<<1)<<u>>63)
}

func rotateLeftThroughCarry(a, count uint64, u uint8, f flags) (uint64, flags) {
	carry := f.carry()
	for range count {
		a, carry = a<<1|carry, a<<u>>63
	}
	return a, f.with(carry, carry^a<<u>>63)
}

func rotateRightThroughCarry(a, count uint64, u uint8, f flags) (uint64, flags) {
	carry := f.carry()
	for range count {
		a, carry = a>>1|carry<<63>>u, a&1
	}
	return a, f.with(carry, (a^a<<1)<<u>>63)
}

func shiftDouble(c *CPU, in *instruction) {
	u := in.unused()
	a, fill, count := c.get(in, 0), c.get(in, 1), c.get(in, 2)&countMask(u)
	if count == 0 {
		c.set(in, 0, a)
		return
	}
	rest := uint64(64-u) - count
	r, carry := a>>count|fill<<rest, a>>(count-1)&1
	if in.mnemonic == x86asm.SHLD {
		r, carry = a<<count|fill>>rest, a>>rest&1
	}
	c.set(in, 0, r)
	c.flags = resultFlags(r, u).with(carry, (a^r)<<u>>63)
}

func testingBit(change func(word, mask uint64) uint64) semantic {
	return func(c *CPU, in *instruction) {
		number := c.get(in, 1)
		if in.args[0].kind == inMemory && in.args[1].kind == inRegister {
			// A bit number in a register is signed, and can select a bit outside the memory operand.
			moved := *in
			moved.args[0].value += uint64(signExtend(number, in.size)>>3) &^ uint64(in.size-1)
			in = &moved
		}
		word, mask := c.get(in, 0), uint64(1)<<(number&uint64(8*in.size-1))
		if change != nil {
			c.set(in, 0, change(word, mask))
		}
		c.flags = c.flags.with(bit(word&mask != 0), 0)
	}
}

func scanning(find func(uint64) int) semantic {
	return func(c *CPU, in *instruction) {
		word := c.get(in, 1)
		if word != 0 {
			c.set(in, 0, uint64(find(word)))
		}
		c.flags = resultFlags(word, 0)
	}
}

func countingZeros(count func(word uint64, unused uint8) int) semantic {
	return func(c *CPU, in *instruction) {
		word := c.get(in, 1)
		n := uint64(min(count(word, in.unused()), 8*int(in.size)))
		c.set(in, 0, n)
		c.flags = resultFlags(n, 0).with(bit(word == 0), 0)
	}
}
