package x86

import (
	"unsafe"

	"glasslink/internal/machine/memory"
)

// An op is one instruction of a compiled block. A block's ops lie side by side.
//
// The functions in the fast_ files are ops' run functions. They call nothing
// that is not inlined, since a call is dear in WebAssembly, and read the
// guest's memory in place, which needs a little-endian host.
type op struct {
	run  func(*CPU, *op) *op // returns the next op, or nil having set the CPU's exit
	link *op                 // the block at disp, once a direct branch has been taken
	pc   uint64
	disp uint64 // a displacement, a branch's target or a wide constant

	imm   int32 // added to src, which is noReg for an immediate operand
	truth truth // of a condition

	dst, first, src Reg // dst = first OP src
	base, index     Reg
	scale           uint8
	unused          uint8 // the bits of a register above the operands
	keep            int8  // -1 if those bits of dst are kept, 0 if they are cleared
	extend          uint8 // the bits above the source of a sign extension; the length of a run of pushes or pops
	left            uint8 // instructions from this one to the end of the block
}

func (o *op) next() *op { return (*op)(unsafe.Add(unsafe.Pointer(o), unsafe.Sizeof(op{}))) }

func (o *op) skip(n uint8) *op {
	return (*op)(unsafe.Add(unsafe.Pointer(o), uintptr(n)*unsafe.Sizeof(op{})))
}

func (o *op) mask() uint64 { return ^uint64(0) >> (o.unused & 63) }

// top shifts a value to the top of 64 bits, as flags wants it.
func (o *op) top(value uint64) uint64 { return value << (o.unused & 63) }

func (c *CPU) at(o *op) uint64 {
	return (c.regs[o.base] + c.regs[o.index]<<(o.scale&3) + o.disp) & c.addressMask
}

func (c *CPU) source(o *op) uint64 { return c.regs[o.src] + uint64(o.imm) }

// put writes a result of any size to dst.
func (c *CPU) put(o *op, value uint64) {
	mask := o.mask()
	c.regs[o.dst] = c.regs[o.dst]&uint64(o.keep)&^mask | value&mask
}

// merge writes a result of any size to memory that has room for eight bytes.
func (o *op) merge(p unsafe.Pointer, value uint64) {
	*(*uint64)(p) ^= (*(*uint64)(p) ^ value) & o.mask()
}

func (c *CPU) miss(addr uint64, access memory.Perm) *op {
	c.exit, c.missAddr, c.missAccess = missed, addr, access
	return nil
}

// follow takes a direct branch.
func (c *CPU) follow(o *op) *op {
	target := o.link
	if target != nil && c.fuel >= int64(target.left) {
		c.fuel -= int64(target.left)
		return target
	}
	c.RIP, c.exit, c.exitLeft = o.disp, unlinked, o.left
	return nil
}

// goTo takes an indirect branch.
func (c *CPU) goTo(pc uint64) *op {
	target := c.recent[pc%uint64(len(c.recent))]
	if target != nil && target.pc == pc && c.fuel >= int64(target.left) {
		c.fuel -= int64(target.left)
		return target
	}
	c.RIP = pc
	return nil
}
