package x86

import "math"

// This file holds the two ways of running that translation needs: one to learn what a program executes,
// and one to execute what a translation lacks.

// Profile runs until something needs attention. It calls note with the start of each block, at least on the first
// arrival by each direct branch, and on the first by a return or an indirect branch. The processor's cache must be
// one that nothing else has used, since a block that is linked already is not seen.
func (c *CPU) Profile(note func(pc uint64, direct bool)) Stop {
	c.exit = jumped
	return c.run(math.MaxInt64, func() {
		direct := c.exit == unlinked
		note(c.RIP, direct)
		block := c.cache.block(c, c.RIP)
		if block == nil {
			c.step()
			return
		}
		if direct {
			*c.recent.slot(c.RIP) = nil // or an indirect branch would find the block unseen
		}
		c.runBlocks(block)
	})
}

// RunUntil is Run, but it also stops, as if its budget were spent, at the start of a block for which arrived
// is true. It first runs one block, and about least instructions more.
func (c *CPU) RunUntil(budget, least uint64, arrived func(pc uint64) bool) Stop {
	return c.run(budget, func() {
		if block := c.cache.block(c, c.RIP); block == nil || int64(block.left) > c.fuel {
			c.step()
		} else {
			c.runFewBlocks(block, min(int64(block.left)+int64(least), c.fuel))
		}
		least = 0
		if c.stop.Reason == 0 && arrived(c.RIP) {
			c.stop = Stop{Reason: Budget, PC: c.RIP}
		}
	})
}
