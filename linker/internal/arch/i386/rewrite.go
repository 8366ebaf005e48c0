package i386

import (
	"debug/elf"

	. "glasslink/linker/internal/arch" //lint:ignore ST1001 the formulas then read as in the psABI
	"glasslink/linker/record"
)

func rewrite(p *Plan, code []byte, t Target) bool {
	if !p.ThreadLocal {
		relaxLoad(p, code, t)
		return true
	}
	// Only an executable knows where thread-local variables are relative to the thread pointer.
	return t&InProgram == 0 || relaxTLS(p, code, t&Fixed != 0)
}

// relaxLoad makes an instruction use a symbol's address itself, where it was to load it from the GOT.
func relaxLoad(p *Plan, code []byte, t Target) {
	if p.Offset < 2 {
		return
	}
	opcode, modrm := code[p.Offset-2], code[p.Offset-1]
	if modrm&0xc7 == 0x05 { // no register holds the GOT, so the field is the slot's whole address
		p.Formula |= GOT
	}
	if elf.R_386(p.Type) != elf.R_386_GOT32X || p.Addend != 0 || t&(Fixed|Null) == 0 {
		return
	}
	unmoving := t&InPIC == 0 || t&(Null|Absolute) != 0
	switch {
	case opcode == OpIndirect:
		if t&InPIC == 0 || !unmoving {
			p.BranchDirectly(modrm, word(S|A|MinusP))
		}
	case unmoving:
		toImmediate(p, code, word(S|A), record.LoadToImmediate)
	case opcode == OpMov && p.Formula&GOT == 0:
		p.Replace(record.LoadToAddress, p.Offset-2, OpLea)
		p.Become(word(S|A|MinusGOT), p.Offset, 0)
	}
}

// toImmediate turns the memory operand of the instruction that ends with the field into a constant.
func toImmediate(p *Plan, code []byte, field Howto, why record.Rewrite) bool {
	if p.Offset < 2 {
		return false
	}
	opcode, modrm, ok := Immediate(code[p.Offset-2], code[p.Offset-1])
	if ok {
		p.Replace(why, p.Offset-2, opcode, modrm)
		p.Become(field, p.Offset, 0)
	}
	return ok
}

const loadThreadPointer = "\x65\xa1\x00\x00\x00\x00" // mov %gs:0, %eax

// relaxTLS replaces a general way to reach a thread-local variable by the quickest that will do:
// a constant offset (local-exec) for the program's own, and one from the GOT (initial-exec) for a library's.
func relaxTLS(p *Plan, code []byte, own bool) bool {
	why := record.TLSToInitialExec
	if own {
		why = record.TLSToLocalExec
	}
	switch kind := elf.R_386(p.Type); kind {
	case elf.R_386_TLS_GD:
		return relaxGeneralDynamic(p, code, own, why)
	case elf.R_386_TLS_LDM: // lea x@tlsldm(%reg), %eax; call ___tls_get_addr
		padding := "\x90\x8d\x74\x26\x00"
		if p.Sees(code, -2, "\x8d?????\xff?????") {
			padding = "\x8d\xb6\x00\x00\x00\x00"
		} else if !p.Sees(code, -2, "\x8d?????\xe8????") {
			return false
		}
		p.TakesNext = true
		p.Replace(record.TLSToLocalExec, p.Offset-2, []byte(loadThreadPointer+padding)...)
		p.Become(Field(0, 0, Wraps), p.Offset, 0)
	case elf.R_386_TLS_LDO_32: // the base is now the thread pointer, as above
		p.Formula = S | A | MinusTP
	case elf.R_386_TLS_IE, elf.R_386_TLS_GOTIE:
		if own && kind == elf.R_386_TLS_IE && p.Sees(code, -1, "\xa1") { // the short form of mov to %eax
			p.Replace(why, p.Offset-1, 0xb8)
			p.Become(threadOffset, p.Offset, 0)
			return true
		}
		return !own || toImmediate(p, code, threadOffset, why)
	case elf.R_386_TLS_IE_32:
		return !own || toImmediate(p, code, negatedThreadOffset, why)
	case elf.R_386_TLS_GOTDESC: // lea x@tlsdesc(%ebx), %eax
		if !p.Sees(code, -2, "\x8d") {
			return false
		}
		if own {
			p.Replace(why, p.Offset-2, OpLea, code[p.Offset-1]&0x38|0x05) // with no base register
			p.Become(threadOffset, p.Offset, 0)
		} else {
			p.Replace(why, p.Offset-2, OpMov)
			p.Become(word(G|A).TLS(NegatedThreadSlot), p.Offset, 0)
		}
	case elf.R_386_TLS_DESC_CALL: // call *(%eax)
		if own {
			p.Replace(why, p.Offset, 0x66, 0x90) // nop
		} else {
			p.Replace(why, p.Offset, 0xf7, 0xd8) // neg %eax
		}
		return p.Sees(code, 0, "\xff\x10")
	}
	return true
}

// relaxGeneralDynamic rewrites lea x@tlsgd(...), %eax; call ___tls_get_addr, 12 bytes in each of its forms.
func relaxGeneralDynamic(p *Plan, code []byte, own bool, why record.Rewrite) bool {
	var start uint64
	var gotRegister byte
	switch {
	case p.Sees(code, -3, "\x8d\x04?????\xe8????"): // the register is the index of a SIB byte
		start, gotRegister = p.Offset-3, Register(code[p.Offset-1])
	case p.Sees(code, -2, "\x8d?????\xff?????"), p.Sees(code, -2, "\x8d?????\xe8????\x90"):
		start, gotRegister = p.Offset-2, code[p.Offset-1]&7
	default:
		return false
	}
	p.TakesNext = true
	if own {
		p.Replace(why, start, []byte(loadThreadPointer+"\x81\xe8")...) // sub $offset, %eax
		p.Become(negatedThreadOffset, start+8, 0)
	} else {
		p.Replace(why, start, append([]byte(loadThreadPointer), 0x2b, 0x80|gotRegister)...) // sub slot(%reg), %eax
		p.Become(word(G|A).TLS(NegatedThreadSlot), start+8, 0)
	}
	return true
}
