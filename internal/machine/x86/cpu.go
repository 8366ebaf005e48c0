// Package x86 is a user-mode x86-64 and i386 processor: the integer
// instructions, SSE2 and x87.
//
// Every instruction has one general implementation, found by its mnemonic in
// the semantics table. For speed, straight runs of instructions are also
// compiled to blocks of ops, where the commonest forms have specialised code
// that hands anything unusual back to the general implementation.
package x86

import "glasslink/internal/machine/memory"

// Mode is the width of an address in bits.
type Mode int

const (
	Mode32 Mode = 32 // i386
	Mode64 Mode = 64 // x86-64
)

// Reg is a general register, numbered as instructions encode it. In Mode32, RAX is %eax.
type Reg uint8

// These are the general registers, and the bases of the two segments that hold thread-local storage.
const (
	RAX Reg = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	FSBase
	GSBase
	noReg   // always zero: stands for an absent base or index
	discard // takes results that nobody wants
)

// A CPU is one thread's registers, over an address space.
type CPU struct {
	regs [256]uint64 // so long that no index of type Reg needs a bounds check

	Mem *memory.Space
	// RIP is the address of the next instruction.
	RIP uint64
	// Retired counts the instructions completed. It is also what rdtsc reads.
	Retired uint64
	// Breakpoints are addresses before whose instruction Run stops. Clones share the map.
	Breakpoints map[uint64]bool
	// Traced makes executing a page count as touching it, and keeps Calls, at some cost in speed.
	Traced bool

	mode        Mode
	addressMask uint64
	flags       flags
	sticky      uint64 // the bits of RFLAGS outside flags
	xmm         [16]vector
	mxcsr       uint32
	fpu         fpu
	selectors   [6]uint16 // es, cs, ss, ds, fs, gs
	tls         [TLSEntries]uint32

	calls *callList
	cache *Cache
	runState

	// These fields are working space for one instruction, kept here so that it is not allocated each time.
	sse sseUnit
	x87 x87Unit
}

// New returns a processor in the state in which Linux starts a program. Processors
// that run on one goroutine may share a cache; with nil this one makes its own.
func New(mode Mode, mem *memory.Space, cache *Cache) *CPU {
	if cache == nil {
		cache = NewCache()
	}
	c := &CPU{Mem: mem, mode: mode, addressMask: ^uint64(0) >> (64 - mode), cache: cache}
	c.selectors = [6]uint16{0, 0x33, 0x2b}
	if mode == Mode32 {
		c.selectors = [6]uint16{0x2b, 0x23, 0x2b, 0x2b}
	}
	c.SetFlags(0)
	c.ResetFloat()
	return c
}

// Clone returns a processor with the same registers over mem: a clone of c.Mem
// for fork or a snapshot, c.Mem itself for vfork or to save state for a signal handler.
func (c *CPU) Clone(mem *memory.Space) *CPU {
	clone := *c
	clone.Mem = mem
	return &clone
}

// Mode returns the processor's architecture.
func (c *CPU) Mode() Mode { return c.mode }

// Reg returns a register.
func (c *CPU) Reg(r Reg) uint64 { return c.regs[r] }

// SetReg sets a register; in Mode32, to the low half of value.
func (c *CPU) SetReg(r Reg, value uint64) { c.regs[r] = value & c.addressMask }

// These are the descriptors that set_thread_area fills, numbered as on a 64-bit kernel.
const (
	FirstTLSEntry = 12
	TLSEntries    = 3
)

// SetTLS sets the base of a descriptor, which an i386 program then selects by
// loading %gs. It reports whether entry is one of the TLS entries.
func (c *CPU) SetTLS(entry int, base uint32) bool {
	if entry < FirstTLSEntry || entry >= FirstTLSEntry+TLSEntries {
		return false
	}
	c.tls[entry-FirstTLSEntry] = base
	for i, selector := range c.selectors[4:] { // Linux reloads %fs and %gs if they select the entry
		if int(selector>>3) == entry {
			c.regs[FSBase+Reg(i)] = uint64(base)
		}
	}
	return true
}

// ResetFloat puts the x87 and SSE units in their first state, as a signal handler finds them.
func (c *CPU) ResetFloat() {
	c.xmm, c.mxcsr, c.fpu = [16]vector{}, defaultMXCSR, fpu{control: defaultControl}
}

// XMM returns the low and high halves of an SSE register.
func (c *CPU) XMM(n int) (low, high uint64) { return c.xmm[n][0], c.xmm[n][1] }

// SetXMM sets the two halves of an SSE register.
func (c *CPU) SetXMM(n int, low, high uint64) { c.xmm[n][0], c.xmm[n][1] = low, high }
