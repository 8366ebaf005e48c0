package x86

import "glasslink/internal/machine/memory"

func fastNothing(_ *CPU, o *op) *op { return o.next() }

func fastMove(c *CPU, o *op) *op {
	c.regs[o.dst] = c.regs[o.src] & o.mask()
	return o.next()
}

func fastMoveNarrow(c *CPU, o *op) *op {
	c.put(o, c.source(o))
	return o.next()
}

func fastConstant(c *CPU, o *op) *op {
	c.regs[o.dst] = o.disp
	return o.next()
}

func fastMoveSigned(c *CPU, o *op) *op {
	c.regs[o.dst] = uint64(int64(c.regs[o.src]<<(o.extend&63))>>(o.extend&63)) & o.mask()
	return o.next()
}

func fastAddress(c *CPU, o *op) *op {
	c.regs[o.dst] = c.at(o) & o.mask()
	return o.next()
}

func fastSetIf(c *CPU, o *op) *op {
	c.regs[o.dst] = c.regs[o.dst]&^0xff | bit(c.flags.satisfy(o.truth))
	return o.next()
}

func fastMoveIf(c *CPU, o *op) *op {
	value, other := c.regs[o.dst], c.regs[o.src]
	if c.flags.satisfy(o.truth) {
		value = other
	}
	c.regs[o.dst] = value & o.mask()
	return o.next()
}

func fastLoad8(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Readable(addr, 1)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	c.regs[o.dst] = uint64(*(*uint8)(p))
	return o.next()
}

func fastLoad16(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Readable(addr, 2)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	c.regs[o.dst] = uint64(*(*uint16)(p))
	return o.next()
}

func fastLoad32(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Readable(addr, 4)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	c.regs[o.dst] = uint64(*(*uint32)(p))
	return o.next()
}

func fastLoad64(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Readable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	c.regs[o.dst] = *(*uint64)(p)
	return o.next()
}

func fastLoadSigned(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Readable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	c.regs[o.dst] = uint64(*(*int64)(p)<<(o.extend&63)>>(o.extend&63)) & o.mask()
	return o.next()
}

func fastStore8(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Writable(addr, 1)
	if !ok {
		return c.miss(addr, memory.Write)
	}
	*(*uint8)(p) = uint8(c.source(o))
	return o.next()
}

func fastStore16(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Writable(addr, 2)
	if !ok {
		return c.miss(addr, memory.Write)
	}
	*(*uint16)(p) = uint16(c.source(o))
	return o.next()
}

func fastStore32(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Writable(addr, 4)
	if !ok {
		return c.miss(addr, memory.Write)
	}
	*(*uint32)(p) = uint32(c.source(o))
	return o.next()
}

func fastStore64(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Writable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Write)
	}
	*(*uint64)(p) = c.source(o)
	return o.next()
}

func fastPush32(c *CPU, o *op) *op {
	addr := c.regs[RSP] - 4
	p, ok := c.Mem.Writable(addr, 4)
	if !ok {
		return c.miss(addr, memory.Write)
	}
	*(*uint32)(p), c.regs[RSP] = uint32(c.source(o)), addr
	return o.next()
}

func fastPop32(c *CPU, o *op) *op {
	addr := c.regs[RSP]
	p, ok := c.Mem.Readable(addr, 4)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	c.regs[RSP] = addr + 4
	c.regs[o.dst] = uint64(*(*uint32)(p))
	return o.next()
}

func fastPush64(c *CPU, o *op) *op {
	addr := c.regs[RSP] - 8
	p, ok := c.Mem.Writable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Write)
	}
	*(*uint64)(p), c.regs[RSP] = c.source(o), addr
	return o.next()
}

func fastPop64(c *CPU, o *op) *op {
	addr := c.regs[RSP]
	p, ok := c.Mem.Readable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	c.regs[RSP] = addr + 8
	c.regs[o.dst] = *(*uint64)(p)
	return o.next()
}

// In a vector load or store, imm has the bits of the address that alignment requires to be zero.

func fastLoadVector(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Readable(addr, 16)
	if !ok || addr&uint64(o.imm) != 0 {
		return c.miss(addr, memory.Read)
	}
	c.xmm[o.dst&15] = *(*vector)(p)
	return o.next()
}

func fastStoreVector(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Writable(addr, 16)
	if !ok || addr&uint64(o.imm) != 0 {
		return c.miss(addr, memory.Write)
	}
	*(*vector)(p) = c.xmm[o.src&15]
	return o.next()
}
