package x86

import "glasslink/internal/machine/memory"

// Each operation has a form for registers and immediates, one that loads its
// second operand, and one that updates memory. cmp and test write to discard.

func fastAdd(c *CPU, o *op) *op {
	a, b := c.regs[o.first], c.source(o)
	c.put(o, a+b)
	c.flags = sumFlags(o.top(a), o.top(b), o.top(a+b), o.unused)
	return o.next()
}

func fastAddLoad(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Readable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	a, b := c.regs[o.first], *(*uint64)(p)
	c.put(o, a+b)
	c.flags = sumFlags(o.top(a), o.top(b), o.top(a+b), o.unused)
	return o.next()
}

func fastAddStore(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Writable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Write)
	}
	a, b := *(*uint64)(p), c.source(o)
	o.merge(p, a+b)
	c.flags = sumFlags(o.top(a), o.top(b), o.top(a+b), o.unused)
	return o.next()
}

func fastSubtract(c *CPU, o *op) *op {
	a, b := c.regs[o.first], c.source(o)
	c.put(o, a-b)
	c.flags = differenceFlags(o.top(a), o.top(b), o.top(a-b), o.unused)
	return o.next()
}

func fastSubtractLoad(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Readable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	a, b := c.regs[o.first], *(*uint64)(p)
	c.put(o, a-b)
	c.flags = differenceFlags(o.top(a), o.top(b), o.top(a-b), o.unused)
	return o.next()
}

func fastSubtractStore(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Writable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Write)
	}
	a, b := *(*uint64)(p), c.source(o)
	o.merge(p, a-b)
	c.flags = differenceFlags(o.top(a), o.top(b), o.top(a-b), o.unused)
	return o.next()
}

// A logical op's truth field says which bits the result has: those set in both operands, those set in just
// one, or both kinds.
const (
	whereBoth truth = 0x00ff
	whereOne  truth = 0xff00
)

func (o *op) logic(a, b uint64) uint64 {
	return a&b&uint64(int8(o.truth)) | (a^b)&uint64(int8(o.truth>>8))
}

func fastLogic(c *CPU, o *op) *op {
	r := o.logic(c.regs[o.first], c.source(o))
	c.put(o, r)
	c.flags = resultFlags(r, o.unused)
	return o.next()
}

func fastLogicLoad(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Readable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	r := o.logic(c.regs[o.first], *(*uint64)(p))
	c.put(o, r)
	c.flags = resultFlags(r, o.unused)
	return o.next()
}

func fastLogicStore(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Writable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Write)
	}
	r := o.logic(*(*uint64)(p), c.source(o))
	o.merge(p, r)
	c.flags = resultFlags(r, o.unused)
	return o.next()
}

func (o *op) compare(a, b uint64) flags {
	a, b = o.top(a), o.top(b)
	return differenceFlags(a, b, a-b, o.unused)
}

func fastCompareMemory(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Readable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	c.flags = o.compare(*(*uint64)(p), c.source(o))
	return o.next()
}

func fastTestMemory(c *CPU, o *op) *op {
	addr := c.at(o)
	p, ok := c.Mem.Readable(addr, 8)
	if !ok {
		return c.miss(addr, memory.Read)
	}
	c.flags = resultFlags(*(*uint64)(p)&c.source(o), o.unused)
	return o.next()
}

// In a shift, disp is the count's mask.

func fastShiftLeft(c *CPU, o *op) *op {
	r := c.regs[o.dst] & o.mask()
	if count := c.source(o) & o.disp; count != 0 {
		r, c.flags = shiftLeft(r, count, o.unused, flags{})
	}
	c.put(o, r)
	return o.next()
}

func fastShiftRight(c *CPU, o *op) *op {
	r := c.regs[o.dst] & o.mask()
	if count := c.source(o) & o.disp; count != 0 {
		r, c.flags = shiftRight(r, count, o.unused, flags{})
	}
	c.put(o, r)
	return o.next()
}

func fastShiftRightSigned(c *CPU, o *op) *op {
	r := c.regs[o.dst] & o.mask()
	if count := c.source(o) & o.disp; count != 0 {
		r, c.flags = shiftRightSigned(r, count, o.unused, flags{})
	}
	c.put(o, r)
	return o.next()
}

func fastMultiply(c *CPU, o *op) *op {
	_, low, overflowed := signedProduct(c.regs[o.first], c.source(o), o.unused)
	c.put(o, low)
	c.flags = productFlags(low, o.unused, overflowed)
	return o.next()
}

func fastNot(c *CPU, o *op) *op {
	c.put(o, ^c.regs[o.dst])
	return o.next()
}
