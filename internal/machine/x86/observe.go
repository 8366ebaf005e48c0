package x86

import (
	"iter"

	"glasslink/internal/machine/memory"
)

// observe runs at most one block. It stops at breakpoints, and marks the code's pages as touched.
func (c *CPU) observe() {
	if c.Breakpoints[c.RIP] && (c.reported.pc != c.RIP || c.reported.retiredPlusOne != c.retired()+1) {
		c.reported.pc, c.reported.retiredPlusOne = c.RIP, c.retired()+1
		c.stop = Stop{Reason: Breakpoint, PC: c.RIP}
		return
	}
	if _, known := c.Mem.Readable(c.RIP, 1); c.Traced && !known {
		c.current = c.RIP
		check(c.Mem.Translate(c.RIP, memory.Exec))
	}
	c.called = false
	if block := c.cache.block(c, c.RIP); block == nil || int64(block.left) > c.fuel || c.breaksWithin(block) {
		c.step()
	} else {
		c.runFewBlocks(block, int64(block.left))
	}
	if c.Traced {
		c.trackCalls()
	}
}

// runFewBlocks holds back all the fuel but some, so that ops chain only to the blocks that it pays for.
func (c *CPU) runFewBlocks(block *op, fuel int64) {
	spare := c.fuel - fuel
	c.fuel -= spare
	c.deadline -= uint64(spare)
	c.runBlocks(block)
	c.fuel += spare
	c.deadline += uint64(spare)
}

func (c *CPU) breaksWithin(block *op) bool {
	for o := block; o.left > 1 && len(c.Breakpoints) > 0; {
		o = o.next()
		if c.Breakpoints[o.pc] {
			return true
		}
	}
	return false
}

// A Call is a call instruction that has not returned.
type Call struct {
	Slot   uint64 // where on the stack it put the return address
	Return uint64
}

// A callList never changes, so clones share it.
type callList struct {
	Call
	outer *callList
}

// trackCalls ends a call when the stack pointer passes its slot, which covers longjmp and exceptions too.
func (c *CPU) trackCalls() {
	sp := c.regs[RSP]
	for c.calls != nil && c.calls.Slot < sp+bit(c.called) {
		c.calls = c.calls.outer
	}
	if c.called {
		c.calls = &callList{Call{sp, c.load(sp, uint8(c.mode/8))}, c.calls}
	}
}

// ForgetCalls empties Calls, for a thread that begins on a new stack.
func (c *CPU) ForgetCalls() { c.calls = nil }

// Calls lists the calls made while Traced that are still under way, the innermost first.
func (c *CPU) Calls() iter.Seq[Call] {
	return func(yield func(Call) bool) {
		for call := c.calls; call != nil && yield(call.Call); {
			call = call.outer
		}
	}
}
