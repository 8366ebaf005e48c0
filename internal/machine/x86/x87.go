package x86

import (
	"encoding/binary"

	"glasslink/internal/machine/x86/softfloat"
)

// These are the fields of the x87 status word above its six exception flags.
const (
	stackFault   = 1 << 6
	errorSummary = 1<<7 | 1<<15
	c0           = 1 << 8
	c1           = 1 << 9
	c2           = 1 << 10
	c3           = 1 << 14
	topAt        = 11

	defaultControl = 0x37f // all exceptions masked, 64 bits of precision, to nearest
)

// fpu is the x87's state: a stack of eight registers in a ring.
type fpu struct {
	ring    [8]softfloat.Bits80
	full    uint8 // a bit for each register of the ring
	top     Reg
	control uint16
	status  uint16 // without top and errorSummary
}

func (f *fpu) slot(i Reg) Reg     { return (f.top + i) & 7 }
func (f *fpu) isEmpty(i Reg) bool { return f.full>>f.slot(i)&1 == 0 }

func (f *fpu) pending() bool { return f.status&^f.control&softfloat.AllExceptions != 0 }

func (f *fpu) statusWord() uint16 {
	return f.status | uint16(f.top)<<topAt | uint16(bit(f.pending()))*errorSummary
}

func (f *fpu) setStatusWord(word uint16) {
	f.status, f.top = word&^(7<<topAt|errorSummary), Reg(word>>topAt&7)
}

func (f *fpu) setControlWord(word uint16) { f.control = word&0x1f3f | 0x40 }

// An x87Unit does one instruction's work on a copy of the state, which is kept only if nothing faults.
type x87Unit struct {
	fpu
	softfloat.Env
	cpu *CPU
	in  *instruction
}

// onX87 makes a semantic that pops the stack some times after its work. An unmasked
// exception stops at once, where a real x87 waits for its next instruction.
func onX87(pops int, work func(*x87Unit)) semantic {
	return func(c *CPU, in *instruction) {
		u := &c.x87
		*u = x87Unit{fpu: c.fpu, cpu: c, in: in}
		u.X87, u.Rounding = true, softfloat.Rounding(u.control>>10&3)
		u.Unmasked = softfloat.Exceptions(^u.control) & softfloat.AllExceptions
		u.status &^= c1
		work(u)
		for range pops {
			u.pop()
		}
		u.checkExceptions()
		if u.RoundedUp {
			u.status |= c1
		}
		c.fpu = u.fpu
	}
}

func (u *x87Unit) checkExceptions() {
	u.status |= uint16(u.Raised)
	if u.pending() {
		abandon(Stop{Reason: FloatError})
	}
}

func (u *x87Unit) faultStack() {
	u.Raised |= softfloat.InvalidOperation
	u.status |= stackFault
}

// bits returns st(i) as it is stored.
func (u *x87Unit) bits(i Reg) softfloat.Bits80 {
	if u.isEmpty(i) {
		u.faultStack()
		return softfloat.Pack80(softfloat.Indefinite)
	}
	return u.ring[u.slot(i)]
}

// st returns st(i) as an operand.
func (u *x87Unit) st(i Reg) softfloat.Number {
	if u.isEmpty(i) {
		u.faultStack()
		return softfloat.Number{Class: softfloat.Malformed}
	}
	return u.ring[u.slot(i)].Unpack()
}

func (u *x87Unit) setBits(i Reg, value softfloat.Bits80) {
	u.ring[u.slot(i)] = value
	u.full |= 1 << u.slot(i)
}

// set rounds to all 64 bits.
func (u *x87Unit) set(i Reg, n softfloat.Number) {
	u.setBits(i, softfloat.Pack80(u.Round(n, softfloat.Extended)))
}

// setPrecise rounds to the precision that the control word asks of basic arithmetic.
func (u *x87Unit) setPrecise(i Reg, n softfloat.Number) {
	format := softfloat.Extended
	format.Precision = [4]uint{24, 64, 53, 64}[u.control>>8&3]
	u.setBits(i, softfloat.Pack80(u.Round(n, format)))
}

// overflows reports whether there is no room to push, and if so makes that the only exception.
func (u *x87Unit) overflows() bool {
	if u.isEmpty(7) {
		return false
	}
	u.Raised, u.RoundedUp = 0, true // C1 tells overflow from underflow
	u.faultStack()
	return true
}

func (u *x87Unit) push(value softfloat.Bits80) {
	if u.overflows() {
		value = softfloat.Pack80(softfloat.Indefinite)
	}
	u.top = u.slot(7)
	u.setBits(0, value)
}

func (u *x87Unit) pop() {
	u.full &^= 1 << u.top
	u.top = u.slot(1)
}

// last is the operand that names st(i) or memory, in forms with one operand or two.
func (u *x87Unit) last() *operand {
	if u.in.count == 0 {
		return &operand{kind: inX87, reg: 1}
	}
	return &u.in.args[u.in.count-1]
}

// source reads the last operand, which in memory is an integer or a float.
func (u *x87Unit) source(integer bool) softfloat.Number {
	arg := u.last()
	switch {
	case arg.kind == inX87:
		return u.st(arg.reg)
	case integer:
		return softfloat.FromInt(signExtend(u.cpu.get(u.in, 0), arg.size))
	}
	return formatOf(arg.size).Unpack(u.cpu.get(u.in, 0))
}

func (u *x87Unit) store(word uint64) {
	u.checkExceptions()
	u.cpu.set(u.in, 0, word)
}

const size80 = 10

func read80(buf []byte) softfloat.Bits80 {
	return softfloat.Bits80{Mantissa: binary.LittleEndian.Uint64(buf), SignAndExp: binary.LittleEndian.Uint16(buf[8:])}
}

func put80(buf []byte, value softfloat.Bits80) {
	binary.LittleEndian.PutUint64(buf, value.Mantissa)
	binary.LittleEndian.PutUint16(buf[8:], value.SignAndExp)
}
