package x86

import "glasslink/internal/machine/memory"

func fastJump(c *CPU, o *op) *op { return c.follow(o) }

// way gives the op that leaves the block: the conditional jump if it is taken, and otherwise the op after it.
func (o *op) way(f flags) *op {
	if f.satisfy(o.truth) {
		return o
	}
	return o.next()
}

func fastJumpIf(c *CPU, o *op) *op { return c.follow(o.way(c.flags)) }

func fastJumpRegister(c *CPU, o *op) *op { return c.goTo(c.regs[o.src]) }

func fastJumpMemory(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Readable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	return c.goTo(*(*uint64)(p) & c.addressMask)
}

// In a call, imm is the instruction's length, and src is noReg unless it holds the target.

func fastCall32(c *CPU, o *op) *op {
	addr := c.regs[RSP] - 4
	p, ok := c.Mem.Writable(addr, 4)
	if !ok {
		return c.miss(addr, memory.Write)
	}
	*(*uint32)(p), c.regs[RSP], c.called = uint32(o.pc)+uint32(o.imm), addr, true
	if o.src != noReg {
		return c.goTo(c.regs[o.src])
	}
	return c.follow(o)
}

func fastReturn32(c *CPU, o *op) *op {
	addr := c.regs[RSP]
	p, ok := c.Mem.Readable(addr, 4)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	c.regs[RSP] = addr + 4
	return c.goTo(uint64(*(*uint32)(p)))
}

func fastCall64(c *CPU, o *op) *op {
	addr := c.regs[RSP] - 8
	p, ok := c.Mem.Writable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Write)
	}
	*(*uint64)(p), c.regs[RSP], c.called = o.pc+uint64(o.imm), addr, true
	if o.src != noReg {
		return c.goTo(c.regs[o.src])
	}
	return c.follow(o)
}

func fastCallMemory64(c *CPU, o *op) *op {
	slot, top := c.at(o), c.regs[RSP]-8
	target, ok := c.Mem.Readable(slot, 8)
	if !ok {
		return c.miss(slot, memory.Read)
	}
	p, ok := c.Mem.Writable(top, 8)
	if !ok {
		return c.miss(top, memory.Write)
	}
	pc := *(*uint64)(target)
	*(*uint64)(p), c.regs[RSP], c.called = o.pc+uint64(o.imm), top, true
	return c.goTo(pc)
}

func fastReturn64(c *CPU, o *op) *op {
	addr := c.regs[RSP]
	p, ok := c.Mem.Readable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	c.regs[RSP] = addr + 8
	return c.goTo(*(*uint64)(p))
}

// The functions below do a comparison and the conditional jump after it in one turn of the interpreter's loop.

func fastCompareJump(c *CPU, o *op) *op {
	f := o.compare(c.regs[o.first], c.source(o))
	c.flags = f
	return c.follow(o.next().way(f))
}

func fastTestJump(c *CPU, o *op) *op {
	f := resultFlags(c.regs[o.first]&c.source(o), o.unused)
	c.flags = f
	return c.follow(o.next().way(f))
}

func fastCompareLoadJump(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Readable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	f := o.compare(c.regs[o.first], *(*uint64)(p))
	c.flags = f
	return c.follow(o.next().way(f))
}

func fastCompareMemoryJump(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Readable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	f := o.compare(*(*uint64)(p), c.source(o))
	c.flags = f
	return c.follow(o.next().way(f))
}

func fastTestMemoryJump(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Readable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	f := resultFlags(*(*uint64)(p)&c.source(o), o.unused)
	c.flags = f
	return c.follow(o.next().way(f))
}
