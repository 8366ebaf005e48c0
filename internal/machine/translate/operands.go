package translate

import (
	"glasslink/internal/machine/accelerate"
	"glasslink/internal/machine/x86"
)

// This file reads and writes the current instruction's operands.

// address pushes the offset in the module's memory of a memory operand.
func (f *function) address(arg x86.Operand) {
	if f.located {
		f.local(place)
		return
	}
	f.i32(arg.Value - accelerate.NullPage)
	for _, r := range []x86.Reg{arg.Segment, arg.Reg} {
		if r != x86.NoReg {
			f.global(uint32(r), wrap, i32Add)
		}
	}
	if arg.Index != x86.NoReg {
		f.global(uint32(arg.Index), wrap)
		if arg.Scale != 0 {
			f.i32(uint64(arg.Scale), i32Shl)
		}
		f.op(i32Add)
	}
}

// locate works out the address of a destination that is used twice.
func (f *function) locate() {
	if f.in.Args[0].Kind == x86.InMemory {
		f.address(f.in.Args[0])
		f.with(localSet, place)
		f.located = true
	}
}

func register(r x86.Reg, size uint8) x86.Operand {
	return x86.Operand{Kind: x86.InRegister, Reg: r, Size: size}
}

// pointedToBy gives the eight bytes at a register's address.
func pointedToBy(r x86.Reg) x86.Operand {
	return x86.Operand{Kind: x86.InMemory, Size: 8, Reg: r, Index: x86.NoReg, Segment: x86.NoReg}
}

func (f *function) read(arg x86.Operand) {
	switch arg.Kind {
	case x86.InRegister:
		f.global(uint32(arg.Reg))
	case x86.InHighByte:
		f.global(uint32(arg.Reg))
		f.i64(8, i64ShrU)
	case x86.InMemory:
		f.address(arg)
		f.access([...]opcode{1: i64Load8U, 2: i64Load16U, 4: i64Load32U, 8: i64Load}[arg.Size], 0)
	default:
		f.i64(arg.Value)
	}
}

func (f *function) get(i int)           { f.read(f.in.Args[i]) }
func (f *function) operand(i int) value { return f.valueOf(f.in.Args[i]) }

func (f *function) valueOf(arg x86.Operand) value { return func() { f.read(arg) } }

func mask(size uint8) uint64 { return ^uint64(0) >> (64 - 8*size) }

func (f *function) truncate(size uint8) {
	if size == 4 {
		f.op(wrap, extendU)
	} else if size < 4 {
		f.i64(mask(size), i64And)
	}
}

// unsigned gives an operand extended with zeros.
func (f *function) unsigned(arg x86.Operand) value {
	return func() {
		f.read(arg)
		if arg.Kind != x86.InMemory {
			f.truncate(arg.Size)
		}
	}
}

// signed gives an operand extended with its sign.
func (f *function) signed(arg x86.Operand) value {
	return func() {
		switch {
		case arg.Size == 8 || arg.Kind == x86.Immediate:
			f.read(arg)
		case arg.Kind == x86.InMemory:
			f.address(arg)
			f.access([...]opcode{1: i64Load8S, 2: i64Load16S, 4: i64Load32S}[arg.Size], 0)
		default:
			f.read(arg)
			f.op([...]opcode{1: i64Extend8, 2: i64Extend16, 4: i64Extend32}[arg.Size])
		}
	}
}

func (f *function) set(i int, v value) { f.write(f.in.Args[i], v) }

// write stores a value. Writing 32 bits of a register clears the upper half; writing fewer keeps the rest.
func (f *function) write(arg x86.Operand, v value) {
	if arg.Kind == x86.InMemory {
		f.address(arg)
		v()
		f.access([...]opcode{1: i64Store8, 2: i64Store16, 4: i64Store32, 8: i64Store}[arg.Size], 0)
		return
	}
	v()
	f.truncate(arg.Size)
	if arg.Size < 4 {
		part := mask(arg.Size)
		if arg.Kind == x86.InHighByte {
			f.i64(8, i64Shl)
			part <<= 8
		}
		f.global(uint32(arg.Reg))
		f.i64(^part, i64And, i64Or)
	}
	f.with(globalSet, uint32(arg.Reg))
}

// setExtended is set for a value that has nothing above the destination's size.
func (f *function) setExtended(v value) {
	arg := f.in.Args[0]
	if arg.Kind == x86.InRegister && arg.Size == 4 {
		arg.Size = 8
	}
	f.write(arg, v)
}

func (f *function) addTo(r x86.Reg, v value) {
	f.write(register(r, 8), f.apply(i64Add, f.valueOf(register(r, 8)), v))
}

func (f *function) push(v value) {
	slot := pointedToBy(x86.RSP)
	slot.Value -= 8
	f.write(slot, v)
	f.addTo(x86.RSP, f.constant(slot.Value))
}

func (f *function) pop() {
	f.read(pointedToBy(x86.RSP))
	f.addTo(x86.RSP, f.constant(8))
}
