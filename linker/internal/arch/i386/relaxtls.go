package i386

import (
	"debug/elf"

	. "glasslink/linker/internal/arch" //lint:ignore ST1001 the formulas then read as in the psABI
	"glasslink/linker/record"
)

const loadThreadPointer = "\x65\xa1\x00\x00\x00\x00" // mov %gs:0, %eax

// relaxTLS replaces a general way to reach a thread-local variable by the quickest that will do.
// An executable's own variable lies at a constant offset from the thread pointer (local-exec), and
// a library's at an offset that the loader leaves in the GOT (initial-exec). synthetic/tls.go has the lesson.
func relaxTLS(r *Relocation, code []byte, localExec bool) bool {
	rewrite := record.TLSToInitialExec
	if localExec {
		rewrite = record.TLSToLocalExec
	}
	switch kind := elf.R_386(r.Type); kind {
	case elf.R_386_TLS_GD:
		return relaxGeneralDynamic(r, code, localExec, rewrite)
	case elf.R_386_TLS_LDM: // lea x@tlsldm(%reg), %eax; call ___tls_get_addr
		padding := "\x90\x8d\x74\x26\x00"
		if r.Matches(code, -2, "\x8d?????\xff?????") {
			padding = "\x8d\xb6\x00\x00\x00\x00"
		} else if !r.Matches(code, -2, "\x8d?????\xe8????") {
			return false
		}
		r.ConsumesNext = true
		r.ReplaceCode(record.TLSToLocalExec, r.Offset-2, []byte(loadThreadPointer+padding)...)
		r.SetField(Field(0, 0, Wraps), r.Offset, 0)
	case elf.R_386_TLS_LDO_32: // the case above left the thread pointer where the block's start would be
		r.Formula = S | A | MinusTP
	case elf.R_386_TLS_IE, elf.R_386_TLS_GOTIE:
		if localExec && kind == elf.R_386_TLS_IE && r.Matches(code, -1, "\xa1") { // the short form of mov to %eax
			r.ReplaceCode(rewrite, r.Offset-1, 0xb8)
			r.SetField(tpOffset, r.Offset, 0)
			return true
		}
		return !localExec || toImmediate(r, code, tpOffset, rewrite)
	case elf.R_386_TLS_IE_32:
		return !localExec || toImmediate(r, code, negatedTPOffset, rewrite)
	case elf.R_386_TLS_GOTDESC: // lea x@tlsdesc(%ebx), %eax
		if !r.Matches(code, -2, "\x8d") {
			return false
		}
		if localExec {
			r.ReplaceCode(rewrite, r.Offset-2, OpLea, code[r.Offset-1]&0x38|0x05) // with no base register
			r.SetField(tpOffset, r.Offset, 0)
		} else {
			r.ReplaceCode(rewrite, r.Offset-2, OpMov)
			r.SetField(word(G|A).TLSThrough(NegatedTPOffsetSlot), r.Offset, 0)
		}
	case elf.R_386_TLS_DESC_CALL: // call *(%eax)
		if localExec {
			r.ReplaceCode(rewrite, r.Offset, 0x66, 0x90) // nop
		} else {
			r.ReplaceCode(rewrite, r.Offset, 0xf7, 0xd8) // neg %eax
		}
		return r.Matches(code, 0, "\xff\x10")
	}
	return true
}

// relaxGeneralDynamic rewrites lea x@tlsgd(...), %eax; call ___tls_get_addr, 12 bytes in each of its forms.
func relaxGeneralDynamic(r *Relocation, code []byte, localExec bool, rewrite record.Rewrite) bool {
	var start uint64
	var gotRegister byte
	switch {
	case r.Matches(code, -3, "\x8d\x04?????\xe8????"): // the register is the index of a SIB byte
		start, gotRegister = r.Offset-3, Register(code[r.Offset-1])
	case r.Matches(code, -2, "\x8d?????\xff?????"), r.Matches(code, -2, "\x8d?????\xe8????\x90"):
		start, gotRegister = r.Offset-2, code[r.Offset-1]&7
	default:
		return false
	}
	r.ConsumesNext = true
	if localExec {
		r.ReplaceCode(rewrite, start, []byte(loadThreadPointer+"\x81\xe8")...) // sub $offset, %eax
		r.SetField(negatedTPOffset, start+8, 0)
	} else {
		r.ReplaceCode(rewrite, start, append([]byte(loadThreadPointer), 0x2b, 0x80|gotRegister)...) // sub slot(%reg), %eax
		r.SetField(word(G|A).TLSThrough(NegatedTPOffsetSlot), start+8, 0)
	}
	return true
}
