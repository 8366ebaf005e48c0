package x86

import "golang.org/x/arch/x86/x86asm"

// An Instruction is one that the processor accepts, as a translator needs to see it.
type Instruction struct {
	Op       x86asm.Op
	PC, Next uint64
	Args     []Operand // in Intel's order: the destination first
	// Condition is the low four bits of the opcode of a jcc, setcc or cmovcc. Odd ones are negations.
	Condition uint8
	Repeat    x86asm.Prefix
	// Narrow says that a prefix has shortened its addresses, or what it pushes and pops.
	NarrowAddress, NarrowStack bool
}

// OperandKind is where an operand is.
type OperandKind = operandKind

// These are the kinds of operand that a translator meets.
const (
	InRegister = inRegister
	InHighByte = inHighByte
	InMemory   = inMemory
	Immediate  = immediate
	InXMM      = inXMM
)

// NoReg stands for an absent base, index or segment.
const NoReg = noReg

// An Operand is a register, an immediate, or the memory at Segment + Reg + Index<<Scale + Value.
type Operand struct {
	Kind                OperandKind
	Size                uint8 // in bytes
	Reg, Index, Segment Reg
	Scale               uint8
	Value               uint64 // a branch's target, and an address relative to %rip, are absolute
}

// Describe decodes the x86-64 instruction at the start of code. It gives nil for one that the processor refuses.
func Describe(code []byte, pc uint64) *Instruction {
	var in instruction
	if !in.decode(code, pc, Mode64) || in.refusal != 0 {
		return nil
	}
	out := &Instruction{Op: in.mnemonic, PC: pc, Next: in.next, Condition: uint8(in.cond), Repeat: in.repeat,
		NarrowAddress: in.addressMask != ^uint64(0), NarrowStack: in.stackSize != 8, Args: make([]Operand, in.count)}
	for i, arg := range in.args[:in.count] {
		out.Args[i] = Operand{arg.kind, arg.size, arg.reg, arg.index, arg.segment, arg.scale, arg.value}
	}
	return out
}

// TransfersControl reports whether the next instruction executed may be another than the next in memory.
func (in *Instruction) TransfersControl() bool {
	return (&instruction{mnemonic: in.Op}).transfersControl()
}

// IsConditionalJump reports whether this is a jcc.
func (in *Instruction) IsConditionalJump() bool { return isConditionalJump(in.Op) }

// IsConditionalMove reports whether this is a cmovcc.
func (in *Instruction) IsConditionalMove() bool { return isConditionalMove(in.Op) }

// IsConditionalSet reports whether this is a setcc.
func (in *Instruction) IsConditionalSet() bool { return isConditionalSet(in.Op) }
