package i386

import (
	"debug/elf"

	. "glasslink/linker/internal/arch" //lint:ignore ST1001 the formulas then read as in the psABI
	"glasslink/linker/record"
)

func relax(r *Relocation, code []byte, t Target) bool {
	if !r.ThreadLocal {
		relaxLoad(r, code, t)
		return true
	}
	// Only an executable knows where thread-local variables are relative to the thread pointer.
	return t&InExecutable == 0 || relaxTLS(r, code, t&Resolved != 0)
}

// relaxLoad makes an instruction use a symbol's address itself, where it was to load it from the GOT.
func relaxLoad(r *Relocation, code []byte, t Target) {
	if r.Offset < 2 {
		return
	}
	opcode, modrm := code[r.Offset-2], code[r.Offset-1]
	if modrm&0xc7 == 0x05 { // no register holds the GOT, so the field is the slot's whole address
		r.Formula |= GOT
	}
	if elf.R_386(r.Type) != elf.R_386_GOT32X || r.Addend != 0 || t&(Resolved|UndefinedWeak) == 0 {
		return
	}
	constant := t&InPIC == 0 || t&(UndefinedWeak|Absolute) != 0
	switch {
	case opcode == OpIndirect:
		if t&InPIC == 0 || !constant {
			r.RelaxBranch(modrm, word(S|A|MinusP))
		}
	case constant:
		toImmediate(r, code, word(S|A), record.LoadToImmediate)
	case opcode == OpMov && r.Formula&GOT == 0:
		r.ReplaceCode(record.LoadToAddress, r.Offset-2, OpLea)
		r.SetField(word(S|A|MinusGOT), r.Offset, 0)
	}
}

// toImmediate turns the memory operand of the instruction that ends with the field into a constant.
func toImmediate(r *Relocation, code []byte, field RelocType, rewrite record.Rewrite) bool {
	if r.Offset < 2 {
		return false
	}
	opcode, modrm, ok := Immediate(code[r.Offset-2], code[r.Offset-1])
	if ok {
		r.ReplaceCode(rewrite, r.Offset-2, opcode, modrm)
		r.SetField(field, r.Offset, 0)
	}
	return ok
}
