package x86

import (
	"bytes"
	"slices"

	"glasslink/internal/machine/memory"
)

// These limits bound what a Cache keeps.
const (
	maxRegions      = 64
	maxOps          = 1 << 20
	maxInstructions = 1 << 15
)

// A Cache keeps decoded code between runs, so that a program started again, or a
// library that another process maps at the same address, is not decoded again.
//
// Code in a mapping that is not writable is compiled to blocks. Code in a
// writable or shared one runs an instruction at a time, its bytes checked each time.
type Cache struct {
	shared       []*region // most recently used last
	instructions map[uint64]*checkedInstruction
	ops          int // in all regions

	// These fields describe the address space that ran last.
	version memory.CodeVersion
	mode    Mode
	mapped  []*region
	recent  recentBlocks

	compiler compiler
}

// A region is the compiled code of one mapping. Ops link only within their
// region, so it can serve any process that has the same bytes at the same place.
type region struct {
	regionKey
	blocks map[uint64]*op
	spare  []op // allocated together, so that blocks compiled in turn lie side by side
	ops    int
}

type regionKey struct {
	start, end, offset uint64
	file               *byte // nil if the code is one process's own
	mode               Mode
}

// recentBlocks finds the targets of returns and indirect jumps.
type recentBlocks [1 << 14]*op

func (r *recentBlocks) slot(pc uint64) **op { return &r[pc%uint64(len(r))] }

type checkedInstruction struct {
	instruction
	code [MaxLength]byte
	mode Mode
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	return &Cache{instructions: map[uint64]*checkedInstruction{}}
}

// attach makes the cache describe c's address space.
func (k *Cache) attach(c *CPU) {
	c.recent = &k.recent
	if k.version != c.Mem.CodeVersion() || k.mode != c.mode {
		k.version, k.mode = c.Mem.CodeVersion(), c.mode
		k.forgetMapped()
	}
}

func (k *Cache) forgetMapped() {
	k.mapped, k.ops = nil, 0
	clear(k.recent[:])
	for _, r := range k.shared {
		k.ops += r.ops
	}
}

// evict drops the regions that have gone longest without use, until there is room.
func (k *Cache) evict() {
	k.forgetMapped()
	for len(k.shared) >= maxRegions || k.ops > maxOps/2 {
		k.ops -= k.shared[0].ops
		k.shared = slices.Delete(k.shared, 0, 1)
	}
}

// region returns the region that holds pc, or nil if the code there cannot be compiled.
func (k *Cache) region(c *CPU, pc uint64) *region {
	for _, r := range k.mapped {
		if r.start <= pc && pc < r.end {
			return r
		}
	}
	m, ok := c.Mem.Find(pc)
	if !ok || m.Perm&(memory.Exec|memory.Write) != memory.Exec || m.Shared != 0 {
		return nil
	}
	r := &region{regionKey: regionKey{start: m.Start, end: m.End, mode: c.mode}, blocks: map[uint64]*op{}}
	if m.Pristine() {
		r.file, r.offset = &m.File[0], m.Offset
		if i := slices.IndexFunc(k.shared, func(old *region) bool { return old.regionKey == r.regionKey }); i >= 0 {
			r = k.shared[i]
			k.shared = slices.Delete(k.shared, i, i+1)
		} else if len(k.shared) >= maxRegions {
			k.evict()
		}
		k.shared = append(k.shared, r)
	}
	k.mapped = append(k.mapped, r)
	return r
}

// block returns the first op of the block at pc, or nil if its instruction must be stepped.
func (k *Cache) block(c *CPU, pc uint64) *op {
	slot := k.recent.slot(pc)
	if *slot != nil && (*slot).pc == pc {
		return *slot
	}
	if k.ops > maxOps {
		k.evict()
	}
	r := k.region(c, pc)
	if r == nil {
		return nil
	}
	block := r.blocks[pc]
	if block == nil {
		ops := k.compiler.compile(c, pc, r.end)
		if len(ops) == 0 {
			return nil
		}
		if len(r.spare) < len(ops) {
			r.spare = make([]op, len(ops)+min(r.ops, 4096))
		}
		block = &r.spare[0]
		r.spare = r.spare[copy(r.spare, ops):]
		r.blocks[pc] = block
		r.ops += len(ops)
		k.ops += len(ops)
	}
	*slot = block
	return block
}

// link lets a direct branch go straight to its target from now on.
func (k *Cache) link(c *CPU, branch *op) {
	if branch.link != nil {
		return
	}
	// The op that ends a block has the address of the next instruction, which may lie outside the region. So
	// its region is looked up one byte earlier.
	if r := k.region(c, branch.pc-bit(branch.left == 0)); r != nil && r.start <= branch.disp && branch.disp < r.end {
		branch.link = k.block(c, branch.disp)
	}
}

// instruction returns the instruction that is at pc now.
func (k *Cache) instruction(c *CPU, pc uint64) *instruction {
	var buf [MaxLength]byte
	code := fetch(c.Mem, pc, buf[:])
	in := k.instructions[pc]
	if in != nil && in.mode == c.mode && bytes.HasPrefix(code, in.code[:in.next-pc]) && in.refusal == 0 {
		return &in.instruction
	}
	in = &checkedInstruction{code: buf, mode: c.mode}
	if !in.decode(in.code[:len(code)], pc, c.mode) {
		check(c.Mem.Translate(pc+uint64(len(code)), memory.Exec))
	}
	if len(k.instructions) >= maxInstructions {
		clear(k.instructions)
	}
	k.instructions[pc] = in
	return &in.instruction
}

// fetch returns as much of buf as can be filled with executable bytes from pc.
func fetch(mem *memory.Space, pc uint64, buf []byte) []byte {
	for end := pc; end-pc < uint64(len(buf)); {
		m, ok := mem.Find(end)
		if !ok || m.Perm&memory.Exec == 0 {
			buf = buf[:end-pc]
		}
		end = max(end, m.End)
	}
	return buf[:mem.Peek(pc, buf)]
}
