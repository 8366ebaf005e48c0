package x86

import "math/bits"

// These are the bits of RFLAGS.
const (
	CF = 1 << 0  // carry
	PF = 1 << 2  // parity
	AF = 1 << 4  // carry out of the low four bits
	ZF = 1 << 6  // zero
	SF = 1 << 7  // sign
	DF = 1 << 10 // string instructions run downwards
	OF = 1 << 11 // overflow

	alwaysSet = 1<<1 | 1<<9
	idFlag    = 1 << 21 // a program flips it to learn that cpuid exists
)

// flags holds the values from which the six arithmetic flags are computed on demand. Operands are first
// shifted to the top of 64 bits, so one formula serves every size.
type flags struct {
	result  uint64
	carries uint64 // the carry out of each bit: the top one is CF, and it differs from the next if OF
	detail  uint8  // how far the operands were shifted, with flipSign and flipParity
}

// These let flags stand for combinations that no result gives, such as ZF with SF.
const (
	flipSign   = 1 << 6
	flipParity = 1 << 7
)

// sumFlags describes a + b = r, all shifted left by unused bits.
func sumFlags(a, b, r uint64, unused uint8) flags {
	return flags{r, a&b | (a|b)&^r, unused}
}

// differenceFlags describes a - b = r, all shifted left by unused bits.
func differenceFlags(a, b, r uint64, unused uint8) flags {
	return flags{r, b&^a | r&^(a^b), unused}
}

// resultFlags describes a result that is not shifted yet, with CF and OF clear.
func resultFlags(r uint64, unused uint8) flags {
	return flags{r << (unused & 63), 0, unused}
}

// with replaces CF and OF, each 0 or 1.
func (f flags) with(carry, overflow uint64) flags {
	f.carries = f.carries&(1<<62-1) | carry<<63 | (carry^overflow)<<62
	return f
}

func (f flags) carry() uint64    { return f.carries >> 63 }
func (f flags) overflow() uint64 { return (f.carries>>63 ^ f.carries>>62) & 1 }
func (f flags) sign() uint64     { return f.result>>63 ^ uint64(f.detail>>6&1) }

func (f flags) parity() uint64 {
	return uint64(^bits.OnesCount8(uint8(f.result>>(f.detail&63)))&1) ^ uint64(f.detail>>7)
}

func (f flags) bits() uint64 {
	half := f.carries >> (f.detail&63 + 3) & 1
	return f.carry()*CF | f.parity()*PF | half*AF | bit(f.result == 0)*ZF | f.sign()*SF | f.overflow()*OF
}

func flagsFromBits(word uint64) flags {
	f := flags{result: bit(word&ZF == 0) << 8, carries: word & AF >> 1}
	f.detail = uint8(bit(word&SF != 0)*flipSign | bit(word&PF == 0)*flipParity)
	return f.with(word&CF, bit(word&OF != 0))
}

// Flags returns RFLAGS.
func (c *CPU) Flags() uint64 { return c.flags.bits() | c.sticky }

// SetFlags sets the bits of RFLAGS that a program may change.
func (c *CPU) SetFlags(word uint64) {
	c.flags, c.sticky = flagsFromBits(word), word&(DF|idFlag)|alwaysSet
}

// A truth table has one bit for each of the 16 states of CF, OF, SF and ZF.
type truth uint16

func (f flags) satisfy(t truth) bool {
	state := f.carries>>62 | (f.result>>63^uint64(f.detail>>6&1))<<2
	if f.result == 0 {
		t >>= 8
	}
	return t>>(state&7)&1 != 0
}

// A condition is the low four bits of the opcode of a jcc, setcc or cmovcc. Odd ones are negations.
type condition uint8

func (cond condition) readsParity() bool { return cond>>1 == 5 }

func (cond condition) truth() truth {
	const carry, overflow, sign, zero truth = 0xcccc, 0x6666, 0xf0f0, 0xff00
	const less = sign ^ overflow
	t := [...]truth{overflow, carry, zero, carry | zero, sign, 0, less, less | zero}[cond>>1]
	if cond&1 != 0 {
		return ^t
	}
	return t
}

func (c *CPU) holds(cond condition) bool {
	if cond.readsParity() {
		return c.flags.parity() != uint64(cond&1)
	}
	return c.flags.satisfy(cond.truth())
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
