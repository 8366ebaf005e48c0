package arch

import "glasslink/linker/record"

// An x86 instruction with a memory operand is an opcode, then a ModRM byte that names a register
// and the kind of operand, then the field. These are the opcodes that relaxation looks for.
const (
	OpMov      = 0x8b // mov memory, register
	OpAdd      = 0x03 // add memory, register
	OpLea      = 0x8d // load the operand's address, and not what is there
	OpTest     = 0x85
	OpIndirect = 0xff // call or jmp through memory, as the ModRM byte says
)

// Register gives the register operand of a ModRM byte.
func Register(modrm byte) byte { return modrm >> 3 & 7 }

// Immediate gives the opcode and ModRM byte that do what the given ones do, but to a 4-byte
// constant in place of the memory operand.
func Immediate(opcode, modrm byte) (_, _ byte, ok bool) {
	direct := 0xc0 | Register(modrm)
	switch {
	case opcode == OpMov:
		return 0xc7, direct, true
	case opcode == OpTest:
		return 0xf7, direct, true
	case opcode&^0x38 == OpAdd: // add, or, adc, sbb, and, sub, xor and cmp differ in these three bits
		return 0x81, direct | opcode&0x38, true
	}
	return 0, 0, false
}

// RelaxBranch turns a call or jump through the GOT into a direct one. That is a byte shorter, so a
// call gains a prefix that does nothing and a jump gains a nop.
func (r *Relocation) RelaxBranch(modrm byte, pcRelative RelocType) {
	const call, jump = 2, 4
	switch Register(modrm) {
	case call:
		r.ReplaceCode(record.DirectCall, r.Offset-2, 0x67, 0xe8)
		r.SetField(pcRelative, r.Offset, -4)
	case jump:
		r.ReplaceCode(record.DirectJump, r.Offset-2, 0xe9, 0, 0, 0, 0, 0x90)
		r.SetField(pcRelative, r.Offset-1, -4)
	}
}
