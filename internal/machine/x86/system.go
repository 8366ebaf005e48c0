package x86

import "golang.org/x/arch/x86/x86asm"

// Features is what cpuid reports in edx of leaf 1, and Linux as AT_HWCAP: FPU, TSC,
// CX8, CMOV, MMX, FXSR, SSE and SSE2. The C library refuses to start on less.
const Features = 1<<0 | 1<<4 | 1<<8 | 1<<15 | 1<<23 | 1<<24 | 1<<25 | 1<<26

var system = table{
	x86asm.SYSCALL: systemCall,
	x86asm.INT:     interrupt,
	x86asm.CPUID:   identify,
	x86asm.RDTSC:   func(c *CPU, _ *instruction) { c.setAccumulator(4, c.retired()>>32, c.retired()) },

	x86asm.NOP: nothing, x86asm.PAUSE: nothing,
	x86asm.LFENCE: nothing, x86asm.MFENCE: nothing, x86asm.SFENCE: nothing,
	x86asm.PREFETCHNTA: nothing, x86asm.PREFETCHW: nothing,
	x86asm.PREFETCHT0: nothing, x86asm.PREFETCHT1: nothing, x86asm.PREFETCHT2: nothing,

	x86asm.UD0: refusing(Invalid), x86asm.UD1: refusing(Invalid), x86asm.UD2: refusing(Invalid),

	x86asm.HLT: privileged, x86asm.CLI: privileged, x86asm.STI: privileged,
	x86asm.IN: privileged, x86asm.INSB: privileged, x86asm.INSW: privileged, x86asm.INSD: privileged,
	x86asm.OUT: privileged, x86asm.OUTSB: privileged, x86asm.OUTSW: privileged, x86asm.OUTSD: privileged,
}

var privileged = refusing(Protection)

func nothing(*CPU, *instruction) {}

func systemCall(c *CPU, in *instruction) {
	if c.mode != Mode64 {
		abandon(Stop{Reason: Invalid, Name: in.name()})
	}
	c.regs[RCX], c.regs[R11] = in.next, c.Flags()
	c.stop.Reason = Syscall
}

func interrupt(c *CPU, in *instruction) {
	switch uint8(in.args[0].value) {
	case 3:
		c.stop.Reason = Trap
	case 0x80:
		c.stop.Reason = Int80
	default:
		privileged(c, in)
	}
}

// identify answers cpuid as the first x86-64 processor did, without its extensions. It names a real
// vendor, because the C library reads no features from a vendor that it does not know.
func identify(c *CPU, _ *instruction) {
	const auth, enti, cAMD = 0x68747541, 0x69746e65, 0x444d4163
	const hasSyscall, hasNoExecute, hasLongMode = 1 << 11, 1 << 20, 1 << 29
	var a, b, cx, d uint64
	switch uint32(c.regs[RAX]) {
	case 0:
		a, b, d, cx = 1, auth, enti, cAMD
	case 1:
		a, b, d = 0xf48, 0x800, Features
	case 0x80000000:
		a = 0x80000006
	case 0x80000001:
		d = hasSyscall | hasNoExecute | hasLongMode
	case 0x80000005: // first-level caches: 64 KB, two ways, lines of 64 bytes
		cx, d = 0x40020140, 0x40020140
	case 0x80000006: // second level: 1 MB, 16 ways
		cx = 0x04008140
	}
	c.regs[RAX], c.regs[RBX], c.regs[RCX], c.regs[RDX] = a, b, cx, d
}

// loadSelector supports what Linux programs do: pointing fs or gs at thread-local storage.
func (c *CPU) loadSelector(in *instruction, segment Reg, selector uint16) {
	const fs = 4
	entry := int(selector>>3) - FirstTLSEntry
	switch {
	case segment >= fs && selector&4 == 0 && 0 <= entry && entry < TLSEntries:
		c.regs[FSBase+segment-fs] = uint64(c.tls[entry])
	case segment >= fs && selector == 0 && c.mode == Mode32:
		c.regs[FSBase+segment-fs] = 0
	case selector != c.selectors[segment]:
		abandon(Stop{Reason: Unsupported, Name: in.name()})
	}
	c.selectors[segment] = selector
}
