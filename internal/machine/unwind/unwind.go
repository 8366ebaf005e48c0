// Package unwind finds the calls under way in a process, from the .eh_frame tables of its files.
//
// Optimised code keeps no frame pointer, so the stack alone does not say where each frame ends. For every
// instruction, .eh_frame gives a rule for the canonical frame address (CFA), which is the stack pointer
// before the call, and for where the return address and the caller's registers were saved. C++ exceptions
// and gdb use the same tables. Section 6.4 of the DWARF 5 standard defines them.
package unwind

import (
	"slices"

	"glasslink/internal/machine"
	"glasslink/internal/machine/image"
	"glasslink/internal/machine/x86"
)

// maxFrames ends the walk of an endless recursion.
const maxFrames = 64

// registers holds a frame's registers, by their DWARF numbers. The return address counts as one.
type registers [17]uint64

// numbering gives the general registers in the order of the psABI's DWARF numbers.
func numbering(p *machine.Process) []x86.Reg {
	if p.WordSize() == 4 {
		return []x86.Reg{x86.RAX, x86.RCX, x86.RDX, x86.RBX, x86.RSP, x86.RBP, x86.RSI, x86.RDI}
	}
	return []x86.Reg{x86.RAX, x86.RDX, x86.RCX, x86.RBX, x86.RSI, x86.RDI, x86.RBP, x86.RSP,
		x86.R8, x86.R9, x86.R10, x86.R11, x86.R12, x86.R13, x86.R14, x86.R15}
}

// Returns gives the return address of each call under way, the innermost first. The list ends early at code
// that has no table, and at a frame that has been overwritten.
func Returns(p *machine.Process, objects []image.Object) (addresses []uint64) {
	var regs registers
	order := numbering(p)
	for n, r := range order {
		regs[n] = p.CPU.Reg(r)
	}
	sp, pc := slices.Index(order, x86.RSP), len(order)
	regs[pc] = p.CPU.RIP
	for at := p.CPU.RIP; len(addresses) < maxFrames; {
		i := slices.IndexFunc(objects, func(o image.Object) bool { return o.Holds(at) })
		if i < 0 {
			break
		}
		row, found := rowAt(objects[i].Image, at-objects[i].Bias)
		if !found || row.saved[pc].kind == undefined {
			break
		}
		caller, ok := row.caller(p, regs, sp)
		if !ok || caller[sp] <= regs[sp] {
			break
		}
		// A call that never returns may be its function's last instruction, so the next row is that of the byte before.
		regs, at = caller, caller[pc]-1
		addresses = append(addresses, caller[pc])
	}
	return addresses
}

// caller applies a row's rules to a frame's registers, and gives those of its caller.
func (r row) caller(p *machine.Process, regs registers, sp int) (caller registers, ok bool) {
	mask := ^uint64(0) >> (64 - 8*p.WordSize())
	cfa, ok := regs[r.cfa.register%uint64(len(regs))]+uint64(r.cfa.offset), true
	if r.cfa.kind == atExpression {
		cfa, ok = evaluate(p, r.cfa.expression, regs, 0)
	}
	caller, cfa = regs, cfa&mask
	caller[sp] = cfa
	for n, saved := range r.saved {
		switch saved.kind {
		case atOffset:
			caller[n] = p.Word((cfa + uint64(saved.offset)) & mask)
		case inRegister:
			caller[n] = regs[saved.register%uint64(len(regs))]
		case atExpression:
			address, known := evaluate(p, saved.expression, regs, cfa)
			caller[n], ok = p.Word(address&mask), ok && known
		}
	}
	return caller, ok
}

// evaluate computes the kind of DWARF expression that gcc writes for a function which realigns its stack, as
// an i386 main does: a register plus an offset, perhaps followed by a load.
func evaluate(p *machine.Process, expression []byte, regs registers, value uint64) (result uint64, ok bool) {
	const opDeref, opBreg0 = 0x06, 0x70
	for r := (&reader{data: expression}); r.more(); {
		switch op := r.fixed(1); {
		case op == opDeref:
			value = p.Word(value)
		case op >= opBreg0 && op < opBreg0+uint64(len(regs)):
			value = regs[op-opBreg0] + uint64(r.signed())
		default:
			return 0, false
		}
	}
	return value, true
}
