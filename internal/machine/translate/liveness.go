package translate

import (
	"slices"

	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/x86"
)

// Nearly every instruction sets the flags, and few of those flags are ever read. This file finds the ones that
// are: a flag is live at an address if some path from there reads it before setting it.

type flagSet uint8

// The first five are in the order of accelerate.FlagBits.
const (
	carry flagSet = 1 << iota
	zero
	sign
	overflow
	parity
	halfCarry // which translated code never computes

	keptFlags = halfCarry - 1
	allFlags  = keptFlags | halfCarry
)

// These are the conditions, without their negations.
const (
	ifOverflow = iota
	ifBelow
	ifEqual
	ifBelowOrEqual
	ifSign
	ifParity
	ifLess
	ifLessOrEqual
)

func flagsRead(in *x86.Instruction) flagSet {
	if in.IsConditionalJump() || in.IsConditionalMove() || in.IsConditionalSet() {
		return [...]flagSet{overflow, carry, zero, carry | zero, sign, parity, sign | overflow, zero | sign | overflow}[in.Condition>>1]
	}
	switch op := in.Op; {
	case op == x86asm.ADC || op == x86asm.SBB || op == x86asm.RCL || op == x86asm.RCR || op == x86asm.CMC:
		return carry
	case op == x86asm.LOOPE || op == x86asm.LOOPNE || x86asm.FCMOVB <= op && op <= x86asm.FCMOVU:
		return keptFlags
	case op == x86asm.LAHF || op == x86asm.PUSHFQ:
		return allFlags
	}
	return 0
}

// flagsSet gives the flags that an instruction may set, and whether it always does. It knows the instructions that
// are translated, and a few more. For any other, to answer none only keeps more flags live.
func flagsSet(in *x86.Instruction) (set flagSet, always bool) {
	switch in.Op {
	case x86asm.ADD, x86asm.ADC, x86asm.SUB, x86asm.SBB, x86asm.CMP, x86asm.NEG, x86asm.AND, x86asm.OR, x86asm.XOR, x86asm.TEST,
		x86asm.MUL, x86asm.IMUL, x86asm.XADD, x86asm.CMPXCHG, x86asm.BSF, x86asm.BSR, x86asm.TZCNT,
		x86asm.COMISD, x86asm.COMISS, x86asm.UCOMISD, x86asm.UCOMISS:
		return allFlags, true
	case x86asm.INC, x86asm.DEC:
		return allFlags &^ carry, true
	case x86asm.BT, x86asm.BTS, x86asm.BTR, x86asm.BTC:
		return carry | overflow, true
	case x86asm.SHL, x86asm.SHR, x86asm.SAR, x86asm.SHLD, x86asm.SHRD:
		return allFlags, constantCount(in) != 0
	case x86asm.ROL, x86asm.ROR:
		return carry | overflow, constantCount(in) != 0
	}
	return 0, false
}

// maxSearch bounds the instructions that liveAt looks at. Past it, every flag that is left counts as live.
const maxSearch = 200

// liveAt looks at code that was never executed too, since the interpreter may run it.
func (p *program) liveAt(pc uint64) (live flagSet) {
	type path struct {
		pc    uint64
		unset flagSet
	}
	var seen []path
	for paths := []path{{pc, allFlags}}; len(paths) > 0; {
		at := paths[len(paths)-1]
		paths = paths[:len(paths)-1]
		if at.unset&^live == 0 || slices.Contains(seen, at) {
			continue
		}
		seen = append(seen, at)
		in := p.at(at.pc)
		if in == nil || in.Op == x86asm.INT || len(seen) > maxSearch {
			live |= at.unset & keptFlags
			continue
		}
		live |= at.unset & flagsRead(in)
		if set, always := flagsSet(in); always {
			at.unset &^= set
		}
		target, direct := directTarget(in)
		switch {
		case in.Op == x86asm.CALL || in.Op == x86asm.RET:
			continue
		case direct:
			paths = append(paths, path{target, at.unset})
		case in.Op == x86asm.JMP && !isTailCall(in):
			live |= at.unset & keptFlags
		}
		if goesOn(in) {
			paths = append(paths, path{in.Next, at.unset})
		}
	}
	return live
}
