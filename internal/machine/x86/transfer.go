package x86

import (
	"math/bits"

	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/memory"
)

var transfers = table{
	x86asm.MOV:    move,
	x86asm.MOVZX:  move,
	x86asm.MOVNTI: move,
	x86asm.MOVSX:  moveSigned,
	x86asm.MOVSXD: moveSigned,
	x86asm.LEA:    func(c *CPU, in *instruction) { c.set(in, 0, c.offset(in, &in.args[1])) },
	x86asm.XCHG:   func(c *CPU, in *instruction) { c.setBoth(in, c.get(in, 1), c.get(in, 0)) },
	x86asm.BSWAP:  func(c *CPU, in *instruction) { c.set(in, 0, bits.ReverseBytes64(c.get(in, 0))>>in.unused()) },
	x86asm.XLATB: func(c *CPU, in *instruction) {
		entry := in.args[0]
		entry.value = c.regs[RAX] & 0xff
		c.setSized(RAX, 1, c.load(c.address(in, &entry), 1))
	},

	x86asm.CBW:  widening(2),
	x86asm.CWDE: widening(4),
	x86asm.CDQE: widening(8),
	x86asm.CWD:  spreadingSign(2),
	x86asm.CDQ:  spreadingSign(4),
	x86asm.CQO:  spreadingSign(8),

	x86asm.PUSH:   func(c *CPU, in *instruction) { c.push(in.stackSize, c.get(in, 0)) },
	x86asm.POP:    popOperand,
	x86asm.PUSHAD: pushAll,
	x86asm.POPAD:  popAll,
	x86asm.ENTER:  enter,
	x86asm.LEAVE: func(c *CPU, in *instruction) {
		saved := c.load(c.regs[RBP], in.stackSize)
		c.SetReg(RSP, c.regs[RBP]+uint64(in.stackSize))
		c.setSized(RBP, in.stackSize, saved)
	},

	x86asm.PUSHFD: pushFlags,
	x86asm.PUSHFQ: pushFlags,
	x86asm.POPFD:  popFlags,
	x86asm.POPFQ:  popFlags,
	x86asm.LAHF:   func(c *CPU, _ *instruction) { c.setHighByte(RAX, c.Flags()) },
	x86asm.SAHF:   func(c *CPU, _ *instruction) { c.SetFlags(c.Flags()&^0xff | c.regs[RAX]>>8&0xff) },
	x86asm.CLC:    func(c *CPU, _ *instruction) { c.SetFlags(c.Flags() &^ CF) },
	x86asm.STC:    func(c *CPU, _ *instruction) { c.SetFlags(c.Flags() | CF) },
	x86asm.CMC:    func(c *CPU, _ *instruction) { c.SetFlags(c.Flags() ^ CF) },
	x86asm.CLD:    func(c *CPU, _ *instruction) { c.sticky &^= DF },
	x86asm.STD:    func(c *CPU, _ *instruction) { c.sticky |= DF },
}

func move(c *CPU, in *instruction) { c.set(in, 0, c.get(in, 1)) }

func moveSigned(c *CPU, in *instruction) {
	c.set(in, 0, uint64(signExtend(c.get(in, 1), in.args[1].size)))
}

func widening(size uint8) semantic {
	return func(c *CPU, _ *instruction) { c.setSized(RAX, size, uint64(signExtend(c.regs[RAX], size/2))) }
}

func spreadingSign(size uint8) semantic {
	return func(c *CPU, _ *instruction) { c.setSized(RDX, size, uint64(signExtend(c.regs[RAX], size)>>63)) }
}

func popOperand(c *CPU, in *instruction) {
	target := in.args[0]
	if target.kind == inRegister {
		c.set(in, 0, c.pop(in.stackSize))
		return
	}
	value := c.load(c.regs[RSP], in.stackSize)
	if target.kind == inMemory {
		if target.reg == RSP { // the address is worked out after the pop
			target.value += uint64(in.stackSize)
		}
		c.store(c.address(in, &target), in.stackSize, value)
	} else {
		c.set(in, 0, value)
	}
	c.SetReg(RSP, c.regs[RSP]+uint64(in.stackSize))
}

func pushAll(c *CPU, _ *instruction) {
	top := c.regs[RSP]
	for r := RAX; r <= RDI; r++ {
		top = (top - 4) & c.addressMask
		c.store(top, 4, c.regs[r])
	}
	c.regs[RSP] = top
}

func popAll(c *CPU, _ *instruction) {
	var popped [8]uint64
	for r := range popped {
		popped[r] = c.load(c.regs[RSP]+uint64(4*(7-r)), 4)
	}
	popped[RSP] = (c.regs[RSP] + 32) & c.addressMask
	copy(c.regs[:], popped[:])
}

func enter(c *CPU, in *instruction) {
	if in.args[1].value%32 != 0 || in.stackSize == 2 { // Pascal's nested frames
		abandon(Stop{Reason: Unsupported, Name: in.name()})
	}
	frame := c.regs[RSP] - uint64(in.stackSize)
	top := (frame - in.args[0].value&0xffff) & c.addressMask
	c.store(frame, in.stackSize, c.regs[RBP])
	check(c.Mem.Translate(top, memory.Write))
	c.regs[RBP], c.regs[RSP] = frame, top
}

func pushFlags(c *CPU, in *instruction) { c.push(in.stackSize, c.Flags()) }

func popFlags(c *CPU, in *instruction) {
	const trapOrAlignmentCheck = 1<<8 | 1<<18
	if c.load(c.regs[RSP], in.stackSize)&trapOrAlignmentCheck != 0 {
		abandon(Stop{Reason: Unsupported, Name: in.name()})
	}
	c.SetFlags(c.pop(in.stackSize))
}
