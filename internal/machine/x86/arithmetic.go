package x86

import (
	"math/bits"

	"golang.org/x/arch/x86/x86asm"
)

var arithmetic = table{
	x86asm.ADD:  updating(add),
	x86asm.SUB:  updating(subtract),
	x86asm.ADC:  updating(addWithCarry),
	x86asm.SBB:  updating(subtractWithBorrow),
	x86asm.AND:  updating(and),
	x86asm.OR:   updating(func(a, b uint64, u uint8, _ flags) (uint64, flags) { return a | b, resultFlags(a|b, u) }),
	x86asm.XOR:  updating(func(a, b uint64, u uint8, _ flags) (uint64, flags) { return a ^ b, resultFlags(a^b, u) }),
	x86asm.NOT:  updating(func(a, _ uint64, _ uint8, f flags) (uint64, flags) { return ^a, f }),
	x86asm.NEG:  updating(func(a, _ uint64, u uint8, f flags) (uint64, flags) { return subtract(0, a, u, f) }),
	x86asm.INC:  updating(byOne(add)),
	x86asm.DEC:  updating(byOne(subtract)),
	x86asm.CMP:  comparing(subtract),
	x86asm.TEST: comparing(and),

	x86asm.MUL:  multiply,
	x86asm.IMUL: multiplySigned,
	x86asm.DIV:  divide,
	x86asm.IDIV: divideSigned,

	x86asm.XADD:      exchangeAndAdd,
	x86asm.CMPXCHG:   compareAndExchange,
	x86asm.CMPXCHG8B: compareAndExchange8Bytes,
}

// An operation computes a result and flags from two operands, which have unused bits above them.
type operation func(a, b uint64, unused uint8, before flags) (uint64, flags)

func updating(operate operation) semantic {
	return func(c *CPU, in *instruction) {
		result, after := operate(c.get(in, 0), c.get(in, 1), in.unused(), c.flags)
		c.set(in, 0, result)
		c.flags = after
	}
}

func comparing(operate operation) semantic {
	return func(c *CPU, in *instruction) {
		_, c.flags = operate(c.get(in, 0), c.get(in, 1), in.unused(), c.flags)
	}
}

func add(a, b uint64, u uint8, _ flags) (uint64, flags) {
	return a + b, sumFlags(a<<u, b<<u, (a+b)<<u, u)
}

func subtract(a, b uint64, u uint8, _ flags) (uint64, flags) {
	return a - b, differenceFlags(a<<u, b<<u, (a-b)<<u, u)
}

func addWithCarry(a, b uint64, u uint8, f flags) (uint64, flags) {
	r := a + b + f.carry()
	return r, sumFlags(a<<u, b<<u, r<<u, u)
}

func subtractWithBorrow(a, b uint64, u uint8, f flags) (uint64, flags) {
	r := a - b - f.carry()
	return r, differenceFlags(a<<u, b<<u, r<<u, u)
}

func and(a, b uint64, u uint8, _ flags) (uint64, flags) { return a & b, resultFlags(a&b, u) }

// byOne makes inc and dec, which keep CF.
func byOne(operate operation) operation {
	return func(a, _ uint64, u uint8, before flags) (uint64, flags) {
		r, after := operate(a, 1, u, before)
		return r, after.with(before.carry(), after.overflow())
	}
}

// accumulator reads the double-width operand of a division: ax, dx:ax, edx:eax or rdx:rax.
func (c *CPU) accumulator(size uint8) (high, low uint64) {
	if size == 1 {
		return c.regs[RAX] >> 8 & 0xff, c.regs[RAX] & 0xff
	}
	return truncate(c.regs[RDX], size), truncate(c.regs[RAX], size)
}

func (c *CPU) setAccumulator(size uint8, high, low uint64) {
	c.setSized(RAX, size, low)
	if size == 1 {
		c.setHighByte(RAX, high)
	} else {
		c.setSized(RDX, size, high)
	}
}

func productFlags(low uint64, unused uint8, overflowed bool) flags {
	return resultFlags(low, unused).with(bit(overflowed), bit(overflowed))
}

func multiply(c *CPU, in *instruction) {
	u := in.unused()
	high, low := bits.Mul64(c.regs[RAX]<<u, c.get(in, 0))
	c.setAccumulator(in.size, high, low>>u)
	c.flags = productFlags(low>>u, u, high != 0)
}

// signedProduct gives the two halves of a*b, and whether the product overflows the low half.
func signedProduct(a, b uint64, unused uint8) (high, low uint64, overflowed bool) {
	u := unused & 63
	a, b = a<<u, uint64(int64(b<<u)>>u)
	high, low = bits.Mul64(a, b)
	high -= uint64(int64(a)>>63)&b + uint64(int64(b)>>63)&a
	return high, low >> u, high != uint64(int64(low)>>63)
}

func multiplySigned(c *CPU, in *instruction) {
	a, b := c.regs[RAX], c.get(in, int(in.count)-1)
	if in.count > 1 {
		a = c.get(in, int(in.count)-2)
	}
	high, low, overflowed := signedProduct(a, b, in.unused())
	if in.count == 1 {
		c.setAccumulator(in.size, high, low)
	} else {
		c.set(in, 0, low)
	}
	c.flags = productFlags(low, in.unused(), overflowed)
}

// quotient divides a double-width number, unless the result would not fit.
func quotient(high, low, divisor uint64, size uint8) (q, remainder uint64) {
	if high >= divisor {
		abandon(Stop{Reason: DivideError})
	}
	if size < 8 {
		high, low = 0, high<<(8*size)|low
	}
	return bits.Div64(high, low, divisor)
}

func divide(c *CPU, in *instruction) {
	high, low := c.accumulator(in.size)
	q, remainder := quotient(high, low, c.get(in, 0), in.size)
	c.setAccumulator(in.size, remainder, q)
}

func divideSigned(c *CPU, in *instruction) {
	high, low := c.accumulator(in.size)
	divisor := signExtend(c.get(in, 0), in.size)
	negative := signExtend(high, in.size) < 0
	if negative {
		high, low = truncate(^high+bit(low == 0), in.size), truncate(-low, in.size)
	}
	opposite := negative != (divisor < 0)
	q, remainder := quotient(high, low, negateIf(divisor < 0, uint64(divisor)), in.size)
	if q >= 1<<(8*in.size-1)+bit(opposite) {
		abandon(Stop{Reason: DivideError})
	}
	c.setAccumulator(in.size, negateIf(negative, remainder), negateIf(opposite, q))
}

func negateIf(negate bool, value uint64) uint64 {
	if negate {
		return -value
	}
	return value
}

func exchangeAndAdd(c *CPU, in *instruction) {
	old := c.get(in, 0)
	sum, after := add(old, c.get(in, 1), in.unused(), c.flags)
	c.setBoth(in, sum, old)
	c.flags = after
}

// setBoth writes two operands. A memory operand is written first, since it may fault and its address may
// use the other operand. If both are the same register, the first value wins.
func (c *CPU) setBoth(in *instruction, first, second uint64) {
	if in.args[0].kind == inMemory {
		c.set(in, 0, first)
		c.set(in, 1, second)
	} else {
		c.set(in, 1, second)
		c.set(in, 0, first)
	}
}

func compareAndExchange(c *CPU, in *instruction) {
	old := c.get(in, 0)
	_, after := subtract(c.regs[RAX], old, in.unused(), c.flags)
	if after.result == 0 {
		c.set(in, 0, c.get(in, 1))
	} else {
		if in.args[0].kind == inMemory {
			c.set(in, 0, old) // the processor stores either way
		}
		c.setSized(RAX, in.size, old)
	}
	c.flags = after
}

func compareAndExchange8Bytes(c *CPU, in *instruction) {
	addr := c.address(in, &in.args[0])
	old := c.load(addr, 8)
	equal := old == c.regs[RDX]<<32|truncate(c.regs[RAX], 4)
	if equal {
		c.store(addr, 8, c.regs[RCX]<<32|truncate(c.regs[RBX], 4))
	} else {
		c.store(addr, 8, old)
		c.setAccumulator(4, old>>32, old)
	}
	c.flags = flagsFromBits(c.flags.bits()&^ZF | bit(equal)*ZF)
}
