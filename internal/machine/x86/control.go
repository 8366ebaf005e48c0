package x86

import "golang.org/x/arch/x86/x86asm"

var control = table{
	x86asm.JMP: func(c *CPU, in *instruction) { c.RIP = c.get(in, 0) },
	x86asm.CALL: func(c *CPU, in *instruction) {
		target := c.get(in, 0)
		c.push(in.stackSize, in.next)
		c.RIP, c.called = target, true
	},
	x86asm.RET: func(c *CPU, in *instruction) {
		c.RIP = c.pop(in.stackSize)
		c.SetReg(RSP, c.regs[RSP]+in.args[0].value)
	},
	x86asm.JECXZ:  jumpIfNoCount,
	x86asm.JRCXZ:  jumpIfNoCount,
	x86asm.LOOP:   looping(func(flags) bool { return true }),
	x86asm.LOOPE:  looping(func(f flags) bool { return f.result == 0 }),
	x86asm.LOOPNE: looping(func(f flags) bool { return f.result != 0 }),
}

func jumpIfNoCount(c *CPU, in *instruction) {
	if c.regs[RCX]&in.addressMask == 0 {
		c.RIP = in.args[0].value
	}
}

func looping(again func(flags) bool) semantic {
	return func(c *CPU, in *instruction) {
		if in.addressMask == 0xffff {
			abandon(Stop{Reason: Unsupported, Name: in.name()})
		}
		c.regs[RCX] = (c.regs[RCX] - 1) & in.addressMask
		if c.regs[RCX] != 0 && again(c.flags) {
			c.RIP = in.args[0].value
		}
	}
}

// x86asm numbers mnemonics alphabetically, so each family of conditions is a range.

func isConditionalMove(op x86asm.Op) bool { return x86asm.CMOVA <= op && op <= x86asm.CMOVS }
func isConditionalSet(op x86asm.Op) bool  { return x86asm.SETA <= op && op <= x86asm.SETS }

func isConditionalJump(op x86asm.Op) bool {
	return x86asm.JA <= op && op <= x86asm.JS &&
		op != x86asm.JMP && op != x86asm.JCXZ && op != x86asm.JECXZ && op != x86asm.JRCXZ
}

func conditionals() table {
	all := table{}
	for op := x86asm.CMOVA; op <= x86asm.SETS; op++ {
		switch {
		case isConditionalMove(op):
			all[op] = moveIf
		case isConditionalSet(op):
			all[op] = func(c *CPU, in *instruction) { c.set(in, 0, bit(c.holds(in.cond))) }
		case isConditionalJump(op):
			all[op] = jumpIf
		}
	}
	return all
}

func moveIf(c *CPU, in *instruction) {
	value := c.get(in, 1) // read, and so able to fault, either way
	if !c.holds(in.cond) {
		value = c.get(in, 0)
	}
	c.set(in, 0, value)
}

func jumpIf(c *CPU, in *instruction) {
	if c.holds(in.cond) {
		c.RIP = in.args[0].value
	}
}
