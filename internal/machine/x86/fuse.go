package x86

import (
	"unsafe"

	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/memory"
)

// Fusing gives an op a run function that also does the work of the ops after it. Those
// stay in place, so after a miss the block can still go on one instruction at a time.

// A trait is what fusing needs to know of an op.
type trait struct {
	role     role
	withJump runFunc // for a comparison: its form when a conditional jump follows
}

type role uint8

const (
	noRole role = iota
	conditionalJump
	registerMove
	registerPush
	registerPop
)

func roleOf(in *instruction) role {
	first := &in.args[0]
	switch {
	case isConditionalJump(in.mnemonic):
		return conditionalJump
	case first.kind != inRegister || first.reg == RSP:
	case in.mnemonic == x86asm.MOV && in.size >= 4 && in.args[1].kind == inRegister:
		return registerMove
	case in.mnemonic == x86asm.PUSH && in.size == 8:
		return registerPush
	case in.mnemonic == x86asm.POP && in.size == 8:
		return registerPop
	}
	return noRole
}

func fuse(ops []op, traits []trait) {
	run := uint8(1) // ops of one role, from this one on
	for i := len(ops) - 2; i >= 0; i-- {
		o, t, next := &ops[i], traits[i], traits[i+1].role
		run++
		if t.role != next {
			run = 1
		}
		switch {
		case t.withJump != nil && next == conditionalJump:
			o.run = t.withJump
		case run == 1:
		case t.role == registerMove:
			o.run = fastTwoMoves
		case t.role == registerPush:
			o.run, o.extend = fastPushes, run
		case t.role == registerPop:
			o.run, o.extend = fastPops, run
		}
	}
}

func fastTwoMoves(c *CPU, o *op) *op {
	c.regs[o.dst] = c.regs[o.src] & o.mask()
	o = o.next()
	c.regs[o.dst] = c.regs[o.src] & o.mask()
	return o.next()
}

func fastPushes(c *CPU, o *op) *op {
	size := 8 * uint64(o.extend)
	top := c.regs[RSP] - size
	p, ok := c.Mem.Writable(top, size)
	if !ok {
		return c.miss(top+size-8, memory.Write)
	}
	for c.regs[RSP] = top; size != 0; o = o.next() {
		size -= 8
		*(*uint64)(unsafe.Add(p, size)) = c.regs[o.src]
	}
	return o
}

func fastPops(c *CPU, o *op) *op {
	top, size := c.regs[RSP], 8*uint64(o.extend)
	p, ok := c.Mem.Readable(top, size)
	if !ok {
		return c.miss(top, memory.Read)
	}
	c.regs[RSP] = top + size
	for at := uint64(0); at < size; at, o = at+8, o.next() {
		c.regs[o.dst] = *(*uint64)(unsafe.Add(p, at))
	}
	return o
}
