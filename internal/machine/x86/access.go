package x86

import (
	"encoding/binary"
	"unsafe"

	"glasslink/internal/machine/memory"
)

// abandon aborts the current instruction, which must not have changed anything yet. Run catches the panic,
// so that no instruction's implementation has to check its loads and stores.
func abandon(stop Stop) { panic(stop) }

func refuse(_ *CPU, in *instruction) { abandon(Stop{Reason: in.refusal, Name: in.name()}) }

func refusing(reason Reason) semantic {
	return func(_ *CPU, in *instruction) { abandon(Stop{Reason: reason, Name: in.name()}) }
}

func check(fault *memory.Fault) {
	if fault != nil {
		abandon(Stop{Reason: PageFault, Addr: fault.Addr, Fault: fault})
	}
}

func (c *CPU) readBytes(addr uint64, buf []byte) {
	if p, ok := c.Mem.Readable(addr, uint64(len(buf))); ok {
		copy(buf, unsafe.Slice((*byte)(p), len(buf)))
		return
	}
	check(c.Mem.Translate(addr, memory.Read))
	check(c.Mem.Read(addr, buf))
}

func (c *CPU) writeBytes(addr uint64, data []byte) {
	if p, ok := c.Mem.Writable(addr, uint64(len(data))); ok {
		copy(unsafe.Slice((*byte)(p), len(data)), data)
		return
	}
	check(c.Mem.Translate(addr, memory.Write))
	check(c.Mem.Write(addr, data))
	if c.stop.Reason == 0 && c.Mem.Watched(addr, uint64(len(data))) {
		c.stop = Stop{Reason: Watch, Addr: addr, Size: len(data)}
	}
}

func (c *CPU) load(addr uint64, size uint8) uint64 {
	if p, ok := c.Mem.Readable(addr, 8); ok {
		return truncate(*(*uint64)(p), size)
	}
	var buf [8]byte
	c.readBytes(addr, buf[:size])
	return binary.LittleEndian.Uint64(buf[:])
}

func (c *CPU) store(addr uint64, size uint8, value uint64) {
	var buf [8]byte
	binary.LittleEndian.PutUint64(buf[:], value)
	c.writeBytes(addr, buf[:size])
}

// offset is a memory operand's address within its segment.
func (c *CPU) offset(in *instruction, arg *operand) uint64 {
	return (c.regs[arg.reg] + c.regs[arg.index]<<(arg.scale&3) + arg.value) & in.addressMask
}

func (c *CPU) address(in *instruction, arg *operand) uint64 {
	return (c.regs[arg.segment] + c.offset(in, arg)) & c.addressMask
}

// get reads operand i, extended with zeros. An immediate comes extended with its sign.
func (c *CPU) get(in *instruction, i int) uint64 {
	switch arg := &in.args[i]; arg.kind {
	case inRegister:
		return truncate(c.regs[arg.reg], arg.size)
	case inMemory:
		return c.load(c.address(in, arg), arg.size)
	case inHighByte:
		return c.regs[arg.reg] >> 8 & 0xff
	case inSelector:
		return uint64(c.selectors[arg.reg])
	default:
		return arg.value
	}
}

// set writes operand i.
func (c *CPU) set(in *instruction, i int, value uint64) {
	switch arg := &in.args[i]; arg.kind {
	case inRegister:
		c.setSized(arg.reg, arg.size, value)
	case inMemory:
		c.store(c.address(in, arg), arg.size, value)
	case inHighByte:
		c.setHighByte(arg.reg, value)
	case inSelector:
		c.loadSelector(in, arg.reg, uint16(value))
	}
}

// setSized writes part of a register. Writing 32 bits clears the upper half; writing fewer keeps the rest.
func (c *CPU) setSized(r Reg, size uint8, value uint64) {
	value = truncate(value, size)
	if size < 4 {
		value |= c.regs[r] >> (8 * size) << (8 * size)
	}
	c.regs[r] = value
}

func (c *CPU) setHighByte(r Reg, value uint64) {
	c.regs[r] = c.regs[r]&^0xff00 | value&0xff<<8
}

func (c *CPU) push(size uint8, value uint64) {
	top := (c.regs[RSP] - uint64(size)) & c.addressMask
	c.store(top, size, value)
	c.regs[RSP] = top
}

func (c *CPU) pop(size uint8) uint64 {
	value := c.load(c.regs[RSP], size)
	c.SetReg(RSP, c.regs[RSP]+uint64(size))
	return value
}
