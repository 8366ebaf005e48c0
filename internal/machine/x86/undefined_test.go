package x86

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"syscall"

	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/x86/softfloat"
)

// This file says what the manuals leave undefined, and compares the rest.

const arithmeticFlags = CF | PF | AF | ZF | SF | OF

func shiftCount(in *instruction, start *instance) uint64 {
	count := in.args[max(in.count, 1)-1]
	if count.kind == inRegister {
		count.value = start.Regs[RCX]
	}
	return count.value & countMask(in.unused())
}

func undefinedFlags(in *instruction, start *instance) (undefined uint64) {
	switch in.mnemonic {
	case x86asm.AND, x86asm.OR, x86asm.XOR, x86asm.TEST:
		return AF
	case x86asm.MUL, x86asm.IMUL:
		return arithmeticFlags &^ (CF | OF)
	case x86asm.DIV, x86asm.IDIV:
		return arithmeticFlags
	case x86asm.BSF, x86asm.BSR:
		return arithmeticFlags &^ ZF
	case x86asm.BT, x86asm.BTS, x86asm.BTR, x86asm.BTC, x86asm.TZCNT, x86asm.LZCNT:
		return arithmeticFlags &^ (CF | ZF)
	case x86asm.SHL, x86asm.SHR, x86asm.SAR, x86asm.SHLD, x86asm.SHRD:
		count := shiftCount(in, start)
		return bit(count > 0)*AF | bit(count > 1)*OF | bit(count >= 8*uint64(in.size) && in.mnemonic != x86asm.SAR)*CF
	case x86asm.ROL, x86asm.ROR, x86asm.RCL, x86asm.RCR:
		return bit(shiftCount(in, start) > 1) * OF
	}
	return 0
}

// definedBits leaves out the upper halves of a repetition's registers, if it has 32-bit addresses
// and does no element. Intel's processors may clear them then, and AMD's do not.
func definedBits(in *instruction, start *instance, want *outcome, register int) uint64 {
	const cx, si, di = 1, 6, 7
	didNone := in.repeat != 0 && uint32(want.Regs[cx]) == uint32(start.Regs[cx]) && stringInstructions()[in.mnemonic] != nil
	if didNone && (register == cx || register == si || register == di) {
		return in.addressMask | math.MaxUint32
	}
	return math.MaxUint64
}

// isDefined reports whether the instance has one right outcome.
func isDefined(in *instruction, start *instance) bool {
	st0 := read80(start.Floats[areaStack:]).Unpack()
	switch in.mnemonic {
	case x86asm.BSWAP:
		return in.size > 2
	case x86asm.SHLD, x86asm.SHRD:
		return shiftCount(in, start) <= 8*uint64(in.size)
	case x86asm.F2XM1:
		return st0.Class != softfloat.Finite || st0.Exp < 0 || st0.Exp == 0 && st0.Mantissa == 1<<63
	case x86asm.FYL2XP1:
		return st0.Class != softfloat.Infinite && (st0.Class != softfloat.Finite || st0.Exp < -2)
	case x86asm.FPTAN, x86asm.FSINCOS: // which comes first, a full stack or too large an angle
		return st0.Exp < 63 || start.Floats[4] == 0x7f
	case x86asm.LDMXCSR: // AMD has a bit of its own
		return start.Operand[2]&2 == 0
	case x86asm.INT:
		return in.args[0].value != 4 // Linux lets a program raise an overflow trap
	}
	// The host's segment registers belong to the runner.
	return in.args[0].kind != inSelector && (in.args[1].kind != inSelector || in.args[1].reg < 4)
}

// undefinedStatus is the bits of the x87 status word that an instruction leaves undefined.
func undefinedStatus(mnemonic x86asm.Op) uint16 {
	switch {
	case isTranscendental(mnemonic):
		return c0 | c1 | c3 | uint16(softfloat.Inexact|softfloat.Underflow) // these follow the last bit
	case mnemonic == x86asm.FFREE || mnemonic == x86asm.FFREEP, x86asm.FCMOVB <= mnemonic && mnemonic <= x86asm.FCMOVU,
		mnemonic == x86asm.FCOMI || mnemonic == x86asm.FCOMIP || mnemonic == x86asm.FUCOMI || mnemonic == x86asm.FUCOMIP:
		return c1
	}
	return 0
}

func isTranscendental(mnemonic x86asm.Op) bool {
	switch mnemonic {
	case x86asm.F2XM1, x86asm.FYL2X, x86asm.FYL2XP1, x86asm.FPATAN, x86asm.FSIN, x86asm.FCOS, x86asm.FSINCOS, x86asm.FPTAN:
		return true
	}
	return false
}

// withinOneUnit compares two long doubles by their places in the order of all of them.
func withinOneUnit(a, b softfloat.Bits80) bool {
	rank := func(n softfloat.Bits80) *big.Int {
		exp := big.NewInt(int64(n.SignAndExp))
		return exp.Add(exp.Lsh(exp, 63), new(big.Int).SetUint64(n.Mantissa&^(1<<63)))
	}
	return new(big.Int).Sub(rank(a), rank(b)).CmpAbs(big.NewInt(1)) <= 0
}

// withinEstimate allows each float the manuals' relative error of 1.5 × 2^-12, and a tiny one to be flushed.
func withinEstimate(a, b vector) bool {
	for i := range 4 {
		low, high := min(a.lane(4, i), b.lane(4, i)), max(a.lane(4, i), b.lane(4, i))
		if high-low > 3<<11 && (low&^(1<<31) != 0 || high-low > 1<<23+3<<11) {
			return false
		}
	}
	return true
}

// blankSavedPointers hides the last instruction's address and the mask of MXCSR in saved x87 state.
func blankSavedPointers(in *instruction, start *instance, outcomes ...*outcome) {
	c := CPU{addressMask: in.addressMask}
	copy(c.regs[:], start.Regs[:])
	c.regs[GSBase] = gsBase
	at := c.address(in, &in.args[0]) - dataPage
	for _, o := range outcomes {
		switch {
		case at > dataSize-32:
		case in.mnemonic == x86asm.FNSTENV || in.mnemonic == x86asm.FNSAVE:
			clear(o.Data[at+12 : at+environmentSize])
		case in.mnemonic == x86asm.FXSAVE || in.mnemonic == x86asm.FXSAVE64:
			clear(o.Data[at+6 : at+areaMXCSR])
			clear(o.Data[at+areaMXCSR+4 : at+areaStack])
		}
	}
}

func differences(in *instruction, start *instance, got, want *outcome, mode Mode) (diffs []string) {
	compare := func(what string, before, got, want any) {
		if got != want {
			diffs = append(diffs, fmt.Sprintf("%s was %x, is %x, want %x", what, before, got, want))
		}
	}
	compare("signal", 0, got.Signal, want.Signal)
	compare("pc", codeStart, got.PC, want.PC)
	for r := range got.Regs {
		defined := definedBits(in, start, want, r)
		compare(fmt.Sprint("register ", r), start.Regs[r], got.Regs[r]&defined, want.Regs[r]&defined)
	}
	completed := want.Signal == uint64(syscall.SIGTRAP)
	if completed || in.repeat == 0 {
		defined := (arithmeticFlags | DF) &^ undefinedFlags(in, start)
		compare("flags", start.Flags&defined, got.Flags&defined, want.Flags&defined)
	}
	if !completed { // a store of many parts may have been begun, and the exception flags may tell of it
		if got.Address != 0 && want.Address != 0 && !bothStringsFault(in, got, want) {
			compare("faulting page", 0, got.Address>>12, want.Address>>12)
		}
		return diffs
	}
	blankSavedPointers(in, start, got, want)
	if !bytes.Equal(got.Data[:], want.Data[:]) {
		at := 0
		for got.Data[at] == want.Data[at] {
			at++
		}
		end := min(at+8, dataSize)
		compare(fmt.Sprintf("operand%+d", dataPage+at-int(start.OperandAt)), "", string(got.Data[at:end]), string(want.Data[at:end]))
	}

	each := func(at int, read func([]byte) any) (any, any, any) {
		return read(start.Floats[at:]), read(got.Floats[at:]), read(want.Floats[at:])
	}
	field := func(what string, at int, mask uint32) {
		before, got, want := each(at, func(b []byte) any { return binary.LittleEndian.Uint32(b) & mask })
		compare(what, before, got, want)
	}
	field("control", 0, 0xffff)
	field("status", 2, uint32(^undefinedStatus(in.mnemonic)))
	field("tags", 4, 0xff)
	field("mxcsr", areaMXCSR, 0xffff)
	for i := range 8 {
		before, got, want := each(areaStack+16*i, func(b []byte) any { return read80(b) })
		if in.mnemonic != x86asm.FNINIT && in.mnemonic != x86asm.FNSAVE && // these may clear the empty registers
			(!isTranscendental(in.mnemonic) || !withinOneUnit(got.(softfloat.Bits80), want.(softfloat.Bits80))) {
			compare(fmt.Sprint("st", i), before, got, want)
		}
	}
	for i := range int(mode) / 4 {
		before, got, want := each(areaXMM+16*i, func(b []byte) any { return vectorFrom(b) })
		if !isEstimate(in.mnemonic) || !withinEstimate(got.(vector), want.(vector)) {
			compare(fmt.Sprint("xmm", i), before, got, want)
		}
	}
	if len(diffs) > 0 && x86asm.F2XM1 <= in.mnemonic && in.mnemonic <= x86asm.FYL2XP1 {
		diffs = append(diffs, fmt.Sprintf("from control, status, tags % x, st0 %x, st1 %x",
			start.Floats[:5], read80(start.Floats[areaStack:]), read80(start.Floats[areaStack+16:])))
	}
	return diffs
}

// bothStringsFault tells whether each side blames another operand of a cmps. Processors differ in which they read first.
func bothStringsFault(in *instruction, got, want *outcome) bool {
	const si, di = 6, 7
	blames := func(o *outcome, register int) bool { return uint32(o.Address)-uint32(o.Regs[register]) < 8 }
	switch in.mnemonic {
	case x86asm.CMPSB, x86asm.CMPSW, x86asm.CMPSD, x86asm.CMPSQ:
		return blames(got, si) && blames(want, di) || blames(got, di) && blames(want, si)
	}
	return false
}
