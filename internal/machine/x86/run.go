package x86

import (
	"math"

	"glasslink/internal/machine/memory"
)

// runState is the bookkeeping of Run.
type runState struct {
	fuel     int64  // instructions that may still run; a block is paid for on entry
	deadline uint64 // what Retired will be when the fuel is gone
	current  uint64 // the address of the instruction in its general implementation
	stop     Stop   // set by an instruction that completes and then stops the run
	recent   *recentBlocks
	called   bool // set by a call instruction

	// These fields say why an op returned nil.
	exit       exit
	exitLeft   uint8       // for unlinked: the field left of the op that holds the link
	missAddr   uint64      // for missed
	missAccess memory.Perm // for missed

	reported struct{ pc, retiredPlusOne uint64 } // the last breakpoint stop
}

type exit uint8

const (
	jumped   exit = iota // go on at RIP
	unlinked             // go on at RIP, and link to it for next time
	missed               // the op needs a page that the TLB lacks
)

func (c *CPU) retired() uint64 { return c.deadline - uint64(c.fuel) }

// Run executes instructions until one needs attention, or until exactly budget have been completed. It
// stops at a breakpoint even before its first instruction, unless it has just stopped there.
func (c *CPU) Run(budget uint64) Stop {
	if c.Traced || len(c.Breakpoints) > 0 {
		return c.run(budget, c.observe)
	}
	return c.run(budget, c.runCompiled)
}

func (c *CPU) run(budget uint64, advance func()) (stop Stop) {
	c.fuel = int64(min(budget, math.MaxInt64))
	c.deadline = c.Retired + uint64(c.fuel)
	c.stop = Stop{}
	c.cache.attach(c)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case Stop:
			stop, c.RIP = cause, c.current
			stop.PC = c.current
		default:
			panic(cause)
		}
		c.Retired = c.retired()
	}()
	for c.stop.Reason == 0 {
		if c.fuel == 0 {
			return Stop{Reason: Budget, PC: c.RIP}
		}
		advance()
	}
	return c.stop
}

// runCompiled runs blocks from RIP if it can, and otherwise one instruction.
func (c *CPU) runCompiled() {
	if block := c.cache.block(c, c.RIP); block != nil && int64(block.left) <= c.fuel {
		c.runBlocks(block)
	} else {
		c.step()
	}
}

// step executes one instruction by its general implementation.
func (c *CPU) step() {
	c.current = c.RIP
	c.execute(c.cache.instruction(c, c.RIP))
}

func (c *CPU) execute(in *instruction) {
	c.current, c.RIP = in.pc, in.next
	in.execute(c, in)
	c.fuel--
	c.stop.PC = in.pc
}

// runBlocks runs from block for as long as ops lead to other ops.
func (c *CPU) runBlocks(block *op) {
	c.fuel -= int64(block.left)
	for o := block; o != nil; {
		c.exit = jumped
		last := c.chain(o)
		o = nil
		switch c.exit {
		case unlinked:
			c.cache.link(c, last.skip(last.left-c.exitLeft))
		case missed:
			o = c.recoverFromMiss(last)
		}
	}
}

// chain is the interpreter's inner loop. It returns the op that had no successor.
//
//go:noinline
func (c *CPU) chain(o *op) *op {
	for {
		next := o.run(c, o)
		if next == nil {
			return o
		}
		o = next
	}
}

// recoverFromMiss fills the TLB and tries the op again. If that cannot help (a
// fault, a watched page, an access across two pages) the general implementation takes over.
func (c *CPU) recoverFromMiss(o *op) *op {
	cached := func() bool {
		_, readable := c.Mem.Readable(c.missAddr, 1)
		_, writable := c.Mem.Writable(c.missAddr, 1)
		return writable || readable && c.missAccess == memory.Read
	}
	if !cached() && c.Mem.Translate(c.missAddr, c.missAccess) == nil && cached() {
		return o
	}
	return c.generally(o, c.cache.instruction(c, o.pc))
}

// generally executes an op's instruction by its general implementation, and returns the next op.
func (c *CPU) generally(o *op, in *instruction) *op {
	c.fuel += int64(o.left)
	c.execute(in)
	if c.stop.Reason != 0 || in.transfersControl() {
		return nil
	}
	c.fuel -= int64(o.left - 1)
	return o.next()
}
