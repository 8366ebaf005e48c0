package x86

import (
	"errors"
	"maps"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// MaxLength is the length in bytes of the longest instruction.
const MaxLength = 15

// An instruction is decoded and ready to execute.
type instruction struct {
	execute     semantic
	pc, next    uint64
	addressMask uint64
	args        [3]operand // in Intel's order: the destination first
	mnemonic    x86asm.Op
	count       uint8 // of args
	size        uint8 // in bytes, of the first operand
	stackSize   uint8 // in bytes, of what it pushes or pops
	cond        condition
	repeat      x86asm.Prefix
	refusal     Reason // if the instruction cannot be executed
}

// A semantic is the function that executes an instruction. When it is called, RIP is already past the instruction.
type semantic func(*CPU, *instruction)

type table = map[x86asm.Op]semantic

// semantics holds every instruction that the processor has.
var semantics = func() table {
	all := table{}
	for _, part := range []table{
		arithmetic, shifts, transfers, conditionals(), control, stringInstructions(), system,
		vectorMoves, vectorIntegers, vectorFloats(), x87Basics(), x87Functions, x87State,
	} {
		maps.Copy(all, part)
	}
	return all
}()

type operandKind uint8

const (
	absent operandKind = iota
	inRegister
	inHighByte // ah, ch, dh or bh
	inMemory
	immediate // also the target of a relative branch
	inXMM
	inX87
	inSelector
)

type operand struct {
	value   uint64 // the immediate, or the displacement
	kind    operandKind
	size    uint8 // in bytes
	reg     Reg   // the register, or the base
	index   Reg
	scale   uint8 // as a shift
	segment Reg   // FSBase, GSBase or noReg
}

// Decode is x86asm.Decode, which does not know the control-flow protection
// instructions. They decode as the no-ops that they are without that feature.
func Decode(code []byte, mode Mode) (x86asm.Inst, error) {
	if len(code) >= 4 && code[0] == 0xf3 {
		rex := int(bit(mode == Mode64 && code[1]&0xf0 == 0x40))
		if rest := code[1+rex:]; len(rest) >= 3 && rest[0] == 0x0f && rest[1] == 0x1e && rest[2] >= 0xc0 {
			return x86asm.Inst{Op: x86asm.NOP, Opcode: 0x0f1e0000 | uint32(rest[2])<<8, Mode: int(mode), Len: 4 + rex}, nil
		}
	}
	inst, err := x86asm.Decode(code, int(mode))
	if err == nil && inst.Op == 0 {
		err = x86asm.ErrUnrecognized
	}
	return inst, err
}

// decode fills in the instruction at the start of code. It reports false if code ends too soon.
func (in *instruction) decode(code []byte, pc uint64, mode Mode) bool {
	inst, err := Decode(code, mode)
	if err != nil && len(code) < MaxLength {
		var padded [MaxLength]byte
		copy(padded[:], code)
		if _, padErr := Decode(padded[:], mode); padErr == nil || errors.Is(err, x86asm.ErrTruncated) {
			return false
		}
	}
	*in = instruction{pc: pc, next: pc + uint64(max(inst.Len, 1)), mnemonic: inst.Op, execute: refuse, refusal: Invalid}
	if err != nil {
		in.mnemonic = 0
		if mode == Mode64 && (code[0] == 0xc4 || code[0] == 0xc5 || code[0] == 0x62) {
			in.refusal = Unsupported // some extension that x86asm cannot name
		}
		return true
	}
	for _, prefix := range inst.Prefix {
		if prefix == 0 {
			break
		}
		if prefix&x86asm.PrefixInvalid != 0 {
			return true
		}
		if p := prefix & 0xff; p == x86asm.PrefixREP || p == x86asm.PrefixREPN {
			in.repeat = p
		}
	}
	in.refusal = Unsupported
	if execute := semantics[inst.Op]; execute != nil && in.takeOperands(&inst, mode) && !in.isReserved(&inst) {
		in.execute, in.refusal = execute, 0
	}
	return true
}

func (in *instruction) takeOperands(inst *x86asm.Inst, mode Mode) (supported bool) {
	in.addressMask = ^uint64(0) >> (64 - inst.AddrSize)
	in.stackSize = uint8(mode / 8)
	if inst.DataSize == 16 {
		in.stackSize = 2
		if in.transfersControl() {
			return false
		}
	}
	opcode := inst.Opcode >> 24
	in.cond = condition(opcode & 15)
	if opcode == 0x0f {
		in.cond = condition(inst.Opcode >> 16 & 15)
	}
	for i, arg := range inst.Args[:len(in.args)] {
		out := &in.args[i]
		switch arg := arg.(type) {
		case nil:
			continue
		case x86asm.Reg:
			*out = registerOperand(arg)
		case x86asm.Imm:
			*out = operand{kind: immediate, value: uint64(arg)}
		case x86asm.Rel:
			*out = operand{kind: immediate, value: (in.next + uint64(arg)) & (^uint64(0) >> (64 - mode))}
		case x86asm.Mem:
			// i386 forbids stores through cs, which only padding uses.
			throughCode := mode == Mode32 && arg.Segment == x86asm.CS && inst.Op != x86asm.NOP && inst.Op != x86asm.LEA
			if inst.AddrSize == 16 || throughCode {
				return false
			}
			if opcode&^3 != 0xa0 { // only these moves hold a whole 64-bit address
				arg.Disp = int64(int32(arg.Disp))
			}
			*out = memoryOperand(arg, inst.MemBytes, in.next)
		}
		if out.kind == absent {
			return false
		}
		in.count++
	}
	in.size = in.args[0].size
	return true
}

// isReserved finds encodings that x86asm reads as a known instruction, but that
// real processors refuse or take for another.
func (in *instruction) isReserved(inst *x86asm.Inst) bool {
	switch in.mnemonic {
	case x86asm.LOOP, x86asm.LOOPE, x86asm.LOOPNE:
		return in.repeat != 0
	case x86asm.PAUSE:
		return in.next-in.pc > 2
	case x86asm.MOVLPS, x86asm.MOVLPD, x86asm.MOVHPS, x86asm.MOVHPD:
		if in.args[0].kind == in.args[1].kind {
			return true
		}
	}
	// In the opcodes of SSE, a prefix is part of the opcode.
	opcode := inst.Opcode >> 16
	bare := opcode == 0x0fae || opcode == 0x0f77 || opcode == 0x0fc3 || isEstimate(in.mnemonic)
	if bare || in.args[0].kind == inXMM || in.args[1].kind == inXMM {
		for _, prefix := range inst.Prefix {
			if prefix&0xff == in.repeat && prefix != 0 && prefix&x86asm.PrefixImplicit == 0 || bare && prefix&0xff == x86asm.PrefixDataSize {
				return true
			}
		}
	}
	return false
}

func registerOperand(r x86asm.Reg) operand {
	switch {
	case r == 0:
	case r <= x86asm.BL:
		return operand{kind: inRegister, size: 1, reg: Reg(r - x86asm.AL)}
	case r <= x86asm.BH:
		return operand{kind: inHighByte, size: 1, reg: Reg(r - x86asm.AH)}
	case r <= x86asm.R15B:
		return operand{kind: inRegister, size: 1, reg: RSP + Reg(r-x86asm.SPB)}
	case r <= x86asm.R15:
		return operand{kind: inRegister, size: 2 << ((r - x86asm.AX) / 16), reg: Reg(r-x86asm.AX) % 16}
	case x86asm.F0 <= r && r <= x86asm.F7:
		return operand{kind: inX87, size: 10, reg: Reg(r - x86asm.F0)}
	case x86asm.X0 <= r && r <= x86asm.X15:
		return operand{kind: inXMM, size: 16, reg: Reg(r - x86asm.X0)}
	case x86asm.ES <= r && r <= x86asm.GS:
		return operand{kind: inSelector, size: 2, reg: Reg(r - x86asm.ES)}
	}
	return operand{reg: noReg}
}

func memoryOperand(m x86asm.Mem, size int, next uint64) operand {
	out := operand{
		kind: inMemory, size: uint8(size), value: uint64(m.Disp), segment: noReg,
		reg: registerOperand(m.Base).reg, index: registerOperand(m.Index).reg,
		scale: [9]uint8{2: 1, 4: 2, 8: 3}[m.Scale],
	}
	if m.Base == x86asm.RIP || m.Base == x86asm.EIP {
		out.value += next
	}
	switch m.Segment {
	case x86asm.FS:
		out.segment = FSBase
	case x86asm.GS:
		out.segment = GSBase
	}
	return out
}

// transfersControl reports whether the next instruction executed may be another than the next in memory.
func (in *instruction) transfersControl() bool {
	switch in.mnemonic {
	case x86asm.CALL, x86asm.RET, x86asm.LOOP, x86asm.LOOPE, x86asm.LOOPNE, x86asm.SYSCALL, x86asm.INT:
		return true
	}
	return x86asm.JA <= in.mnemonic && in.mnemonic <= x86asm.JS
}

func (in *instruction) name() string {
	if in.mnemonic == 0 {
		return "(bad)"
	}
	return strings.ToLower(strings.TrimSuffix(in.mnemonic.String(), "_XMM"))
}

// unused is how many of a register's 64 bits lie above the first operand.
func (in *instruction) unused() uint8 { return unusedBits(in.size) }

func unusedBits(size uint8) uint8 { return (64 - 8*size) & 63 }

func truncate(value uint64, size uint8) uint64 {
	return value << unusedBits(size) >> unusedBits(size)
}

func signExtend(value uint64, size uint8) int64 {
	return int64(value<<unusedBits(size)) >> unusedBits(size)
}
