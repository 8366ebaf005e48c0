package amd64

import (
	"debug/elf"

	. "glasslink/linker/internal/arch" //lint:ignore ST1001 the formulas then read as in the psABI
	"glasslink/linker/record"
)

// The bits of a REX prefix: a 64-bit operand, and the fourth bit of two register numbers.
const rexW, rexR, rexB = 8, 4, 1

func relax(r *Relocation, code []byte, t Target) bool {
	if !r.ThreadLocal {
		relaxLoad(r, code, t)
		return true
	}
	// Only an executable knows where thread-local variables are relative to the thread pointer.
	return t&InExecutable == 0 || relaxTLS(r, code, t&Resolved != 0)
}

// relaxLoad makes an instruction use a symbol's address itself, where it was to load it from the GOT.
// The compiler could not know that the symbol would be in the same output file.
func relaxLoad(r *Relocation, code []byte, t Target) {
	kind := elf.R_X86_64(r.Type)
	hasRex := kind == elf.R_X86_64_REX_GOTPCRELX
	if r.Addend != -4 || r.Offset < 2 || hasRex && r.Offset < 3 || t&(Resolved|UndefinedWeak) == 0 || t&(Far|NoRelaxing) != 0 {
		return
	}
	opcode, modrm := code[r.Offset-2], code[r.Offset-1]
	relaxable := kind != elf.R_X86_64_GOTPCREL // the X in GOTPCRELX promises one of the forms below
	// The address can be an operand if it never moves, and reached from %rip if it moves with the code.
	constant := t&InPIC == 0 || t&UndefinedWeak != 0 || t&Absolute != 0 && opcode == OpMov
	reachable := t&InPIC == 0 || t&(UndefinedWeak|Absolute) == 0
	switch {
	case relaxable && opcode == OpIndirect:
		if reachable {
			r.RelaxBranch(modrm, pcRelative)
		}
	case relaxable && constant:
		toImmediate(r, code, hasRex, Field(S|A, 4, Unsigned), record.LoadToImmediate)
	case opcode == OpMov && reachable:
		r.ReplaceCode(record.LoadToAddress, r.Offset-2, OpLea)
		r.SetField(pcRelative, r.Offset, r.Addend)
	}
}

// toImmediate turns the memory operand of the instruction that ends with the field into a constant.
func toImmediate(r *Relocation, code []byte, hasRex bool, field RelocType, rewrite record.Rewrite) bool {
	opcode, modrm, ok := Immediate(code[r.Offset-2], code[r.Offset-1])
	if !ok {
		return false
	}
	if hasRex {
		// The register moves to the other half of the ModRM byte, and its REX bit with it.
		rex := code[r.Offset-3]
		r.ReplaceCode(rewrite, r.Offset-3, rex&^(rexR|rexB)|rex&rexR>>2, opcode, modrm)
		if rex&rexW != 0 {
			field.Range = Signed
		}
	} else {
		r.ReplaceCode(rewrite, r.Offset-2, opcode, modrm)
	}
	r.SetField(field, r.Offset, 0)
	return true
}
