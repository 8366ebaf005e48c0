package x86

import (
	"unsafe"

	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/memory"
)

// A stringStep handles up to limit elements, at least one, and returns how many it did.
type stringStep func(c *CPU, in *instruction, size uint8, limit uint64) uint64

func stringInstructions() table {
	all := table{}
	for _, family := range []struct {
		bySize   [4]x86asm.Op
		step     stringStep
		compares bool
	}{
		{[4]x86asm.Op{x86asm.MOVSB, x86asm.MOVSW, x86asm.MOVSD, x86asm.MOVSQ}, moveString, false},
		{[4]x86asm.Op{x86asm.STOSB, x86asm.STOSW, x86asm.STOSD, x86asm.STOSQ}, storeString, false},
		{[4]x86asm.Op{x86asm.LODSB, x86asm.LODSW, x86asm.LODSD, x86asm.LODSQ}, loadString, false},
		{[4]x86asm.Op{x86asm.CMPSB, x86asm.CMPSW, x86asm.CMPSD, x86asm.CMPSQ}, compareString, true},
		{[4]x86asm.Op{x86asm.SCASB, x86asm.SCASW, x86asm.SCASD, x86asm.SCASQ}, compareString, true},
	} {
		for i, op := range family.bySize {
			all[op] = repeating(family.step, 1<<i, family.compares)
		}
	}
	return all
}

// repeating counts a whole repetition as one instruction. After a fault the
// registers show how far it got, as on the real processor.
func repeating(step stringStep, size uint8, compares bool) semantic {
	return func(c *CPU, in *instruction) {
		if in.repeat == 0 {
			c.advance(in, size, step(c, in, size, 1))
			return
		}
		for left := c.regs[RCX] & in.addressMask; left != 0; {
			done := step(c, in, size, left)
			c.advance(in, size, done)
			left -= done
			c.regs[RCX] = left
			if compares && (c.flags.result == 0) != (in.repeat == x86asm.PrefixREP) {
				return
			}
		}
	}
}

// advance moves rsi and rdi, whichever the instruction uses, past some elements.
func (c *CPU) advance(in *instruction, size uint8, elements uint64) {
	distance := negateIf(c.sticky&DF != 0, elements*uint64(size))
	for i := range 2 {
		if arg := &in.args[i]; arg.kind == inMemory {
			c.regs[arg.reg] = (c.regs[arg.reg] + distance) & in.addressMask
		}
	}
}

func (c *CPU) element(in *instruction, i int, size uint8) uint64 {
	if in.args[i].kind == inMemory {
		return c.load(c.address(in, &in.args[i]), size)
	}
	return c.regs[RAX]
}

// span returns as many of limit elements upwards of addr as can be used directly.
func (c *CPU) span(addr uint64, size uint8, limit uint64, access memory.Perm) []byte {
	p, ok := c.Mem.Readable(addr, 1)
	if access == memory.Write {
		p, ok = c.Mem.Writable(addr, 1)
	}
	if !ok || c.sticky&DF != 0 {
		return nil
	}
	elements := min(limit, (memory.PageSize-addr%memory.PageSize)/uint64(size))
	return unsafe.Slice((*byte)(p), elements*uint64(size))
}

func moveString(c *CPU, in *instruction, size uint8, limit uint64) uint64 {
	to, from := c.address(in, &in.args[0]), c.address(in, &in.args[1])
	if to > from { // an overlapping copy must see its own earlier stores
		limit = min(limit, (to-from)/uint64(size))
	}
	if n := copy(c.span(to, size, limit, memory.Write), c.span(from, size, limit, memory.Read)); n > 0 {
		return uint64(n) / uint64(size)
	}
	c.store(to, size, c.load(from, size))
	return 1
}

func storeString(c *CPU, in *instruction, size uint8, limit uint64) uint64 {
	to := c.address(in, &in.args[0])
	c.store(to, size, c.regs[RAX])
	span := c.span(to, size, limit, memory.Write)
	for filled := int(size); filled < len(span); filled *= 2 {
		copy(span[filled:], span[:filled])
	}
	return max(1, uint64(len(span))/uint64(size))
}

func loadString(c *CPU, in *instruction, size uint8, _ uint64) uint64 {
	c.setSized(RAX, size, c.element(in, 1, size))
	return 1
}

func compareString(c *CPU, in *instruction, size uint8, _ uint64) uint64 {
	_, c.flags = subtract(c.element(in, 0, size), c.element(in, 1, size), unusedBits(size), c.flags)
	return 1
}
