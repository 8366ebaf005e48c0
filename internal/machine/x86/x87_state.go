package x86

import (
	"encoding/binary"

	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86/softfloat"
)

// The address of the last x87 instruction and of its operand are not kept, and are saved as zero.
var x87State = table{
	x86asm.FNINIT: func(c *CPU, _ *instruction) { c.fpu.reset() },
	x86asm.FNCLEX: func(c *CPU, _ *instruction) { c.fpu.status &^= 0xff },
	x86asm.FNSTSW: func(c *CPU, in *instruction) { c.set(in, 0, uint64(c.fpu.statusWord())) },
	x86asm.FNSTCW: func(c *CPU, in *instruction) { c.set(in, 0, uint64(c.fpu.control)) },
	x86asm.FLDCW:  func(c *CPU, in *instruction) { c.fpu.setControlWord(uint16(c.get(in, 0))) },
	x86asm.FWAIT:  wait,
	x86asm.FNOP:   wait,

	x86asm.FFREE:   onX87(0, free),
	x86asm.FFREEP:  onX87(1, free),
	x86asm.FINCSTP: onX87(0, func(u *x87Unit) { u.top = u.slot(1) }),
	x86asm.FDECSTP: onX87(0, func(u *x87Unit) { u.top = u.slot(7) }),
	x86asm.EMMS:    func(c *CPU, _ *instruction) { c.fpu.full, c.fpu.top = 0, 0 },

	x86asm.FNSTENV: func(c *CPU, in *instruction) {
		c.saveX87(in, environmentSize)
		c.fpu.control |= softfloat.AllExceptions
	},
	x86asm.FNSAVE: func(c *CPU, in *instruction) {
		c.saveX87(in, savedSize)
		c.fpu.reset()
	},
	x86asm.FLDENV: func(c *CPU, in *instruction) { c.restoreX87(in, environmentSize) },
	x86asm.FRSTOR: func(c *CPU, in *instruction) { c.restoreX87(in, savedSize) },

	x86asm.FXSAVE: saveAll, x86asm.FXSAVE64: saveAll,
	x86asm.FXRSTOR: restoreAll, x86asm.FXRSTOR64: restoreAll,
}

const (
	environmentSize = 28
	savedSize       = environmentSize + 8*size80
	emptyTag        = 3
)

func (f *fpu) reset() { *f = fpu{ring: f.ring, control: defaultControl} }

func wait(c *CPU, _ *instruction) {
	if c.fpu.pending() {
		abandon(Stop{Reason: FloatError})
	}
}

func free(u *x87Unit) { u.full &^= 1 << u.slot(u.last().reg) }

// tagWord has two bits for each register: valid, zero, special or empty.
func (f *fpu) tagWord() (word uint16) {
	for i, value := range f.ring {
		tag := uint16(2)
		switch n := value.Unpack(); {
		case f.full>>i&1 == 0:
			tag = emptyTag
		case n.Class == softfloat.Zero:
			tag = 1
		case n.Class == softfloat.Finite && !n.Denormal:
			tag = 0
		}
		word |= tag << (2 * i)
	}
	return word
}

func (c *CPU) environmentAddress(in *instruction) uint64 {
	if in.stackSize == 2 { // the 16-bit layout
		abandon(Stop{Reason: Unsupported, Name: in.name()})
	}
	return c.address(in, &in.args[0])
}

func (c *CPU) saveX87(in *instruction, size int) {
	var buf [savedSize]byte
	for at, word := range [...]uint16{0: c.fpu.control, 1: c.fpu.statusWord(), 2: c.fpu.tagWord()} {
		binary.LittleEndian.PutUint32(buf[4*at:], 0xffff0000|uint32(word))
	}
	for i := range Reg(8) {
		put80(buf[environmentSize+size80*i:], c.fpu.ring[c.fpu.slot(i)])
	}
	c.writeBytes(c.environmentAddress(in), buf[:size])
}

func (c *CPU) restoreX87(in *instruction, size int) {
	var buf [savedSize]byte
	c.readBytes(c.environmentAddress(in), buf[:size])
	f := &c.fpu
	f.setControlWord(binary.LittleEndian.Uint16(buf[0:]))
	f.setStatusWord(binary.LittleEndian.Uint16(buf[4:]))
	f.full = 0
	for i := range Reg(8) {
		f.full |= uint8(bit(binary.LittleEndian.Uint16(buf[8:])>>(2*i)&3 != emptyTag)) << i
		if size == savedSize {
			f.ring[f.slot(i)] = read80(buf[environmentSize+size80*i:])
		}
	}
}

// These constants give the layout of fxsave's area.
const (
	areaMXCSR = 24
	areaStack = 32
	areaXMM   = 160
	areaSize  = 512
)

// floatArea returns the part of fxsave's area that the processor uses.
func (c *CPU) floatArea() []byte {
	area := make([]byte, areaXMM+16*c.vectorCount())
	binary.LittleEndian.PutUint16(area[0:], c.fpu.control)
	binary.LittleEndian.PutUint16(area[2:], c.fpu.statusWord())
	area[4] = c.fpu.full
	binary.LittleEndian.PutUint32(area[areaMXCSR:], c.mxcsr)
	binary.LittleEndian.PutUint32(area[areaMXCSR+4:], 0xffff) // the bits of MXCSR that exist
	for i := range 8 {
		put80(area[areaStack+16*i:], c.fpu.ring[c.fpu.slot(Reg(i))])
	}
	for i := range c.vectorCount() {
		c.xmm[i].put(area[areaXMM+16*i:])
	}
	return area
}

// setFloatArea is the reverse of floatArea. It leaves out MXCSR, which the caller must check first.
func (c *CPU) setFloatArea(area []byte) {
	c.fpu.setControlWord(binary.LittleEndian.Uint16(area[0:]))
	c.fpu.setStatusWord(binary.LittleEndian.Uint16(area[2:]))
	c.fpu.full = area[4]
	for i := range 8 {
		c.fpu.ring[c.fpu.slot(Reg(i))] = read80(area[areaStack+16*i:])
	}
	for i := range c.vectorCount() {
		c.xmm[i] = vectorFrom(area[areaXMM+16*i:])
	}
}

func (c *CPU) vectorCount() int { return int(c.mode) / 4 }

func saveAll(c *CPU, in *instruction) {
	addr := c.vectorAddress(in, &in.args[0])
	check(c.Mem.Translate(addr, memory.Write))
	check(c.Mem.Translate(addr+areaSize-1, memory.Write)) // though the end is left as it is
	c.writeBytes(addr, c.floatArea())
}

func restoreAll(c *CPU, in *instruction) {
	var area [areaSize]byte
	c.readBytes(c.vectorAddress(in, &in.args[0]), area[:])
	c.setMXCSR(in, binary.LittleEndian.Uint32(area[areaMXCSR:]))
	c.setFloatArea(area[:])
}
