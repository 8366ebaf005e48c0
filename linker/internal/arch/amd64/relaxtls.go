package amd64

import (
	"debug/elf"

	. "glasslink/linker/internal/arch" //lint:ignore ST1001 the formulas then read as in the psABI
	"glasslink/linker/record"
)

const loadThreadPointer = "\x64\x48\x8b\x04\x25\x00\x00\x00\x00" // mov %fs:0, %rax

// farCall is how the large code model asks for a variable: lea ...(%rip), %rdi;
// movabs $__tls_get_addr@pltoff, %rax; add GOT, %rax; call *%rax.
const farCall = "\x48\x8d\x3d????\x48\xb8?????????\x01?\xff\xd0"

// relaxTLS replaces a general way to reach a thread-local variable by the quickest that will do.
// An executable's own variable lies at a constant offset from the thread pointer (local-exec), and
// a library's at an offset that the loader leaves in the GOT (initial-exec). synthetic/tls.go has the lesson.
func relaxTLS(r *Relocation, code []byte, localExec bool) bool {
	fromGOT := throughGOT.TLSThrough(TPOffsetSlot)
	rewrite := record.TLSToInitialExec
	if localExec {
		rewrite = record.TLSToLocalExec
	}
	switch elf.R_X86_64(r.Type) {
	case elf.R_X86_64_TLSGD: // lea x@tlsgd(%rip), %rdi; call __tls_get_addr, padded to 16 bytes
		start, padding := r.Offset-4, ""
		if r.Matches(code, -3, farCall) {
			start, padding = r.Offset-3, "\x66\x0f\x1f\x44\x00\x00"
		} else if !r.Matches(code, -4, "\x66\x48\x8d\x3d????\x66???????") {
			return false
		}
		const field = "\x00\x00\x00\x00"
		r.ConsumesNext = true
		if localExec {
			r.ReplaceCode(rewrite, start, []byte(loadThreadPointer+"\x48\x8d\x80"+field+padding)...) // lea offset(%rax), %rax
			r.SetField(tpOffset, start+12, 0)
		} else {
			r.ReplaceCode(rewrite, start, []byte(loadThreadPointer+"\x48\x03\x05"+field+padding)...) // add slot(%rip), %rax
			r.SetField(fromGOT, start+12, -4)
		}
	case elf.R_X86_64_TLSLD: // lea x@tlsld(%rip), %rdi; call __tls_get_addr
		padding := "\x66\x66\x66"
		if r.Matches(code, -3, "\x48\x8d\x3d????\xff\x15????") {
			padding += "\x66"
		} else if r.Matches(code, -3, farCall) {
			padding += "\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00" // a long nop
		} else if !r.Matches(code, -3, "\x48\x8d\x3d????\xe8????") {
			return false
		}
		r.ConsumesNext = true
		r.ReplaceCode(record.TLSToLocalExec, r.Offset-3, []byte(padding+loadThreadPointer)...)
		r.SetField(Field(0, 0, Wraps), r.Offset, 0)
	case elf.R_X86_64_DTPOFF32, elf.R_X86_64_DTPOFF64: // the case above left the thread pointer where the block's start would be
		r.Formula = S | A | MinusTP
	case elf.R_X86_64_GOTTPOFF: // mov or add x@gottpoff(%rip), %reg
		return !localExec || r.Offset >= 3 && toImmediate(r, code, code[r.Offset-3]&0xf0 == 0x40, tpOffset, rewrite)
	case elf.R_X86_64_GOTPC32_TLSDESC: // lea x@tlsdesc(%rip), %rax
		if !r.Matches(code, -2, "\x8d") || r.Offset < 3 {
			return false
		}
		if localExec {
			r.ReplaceCode(rewrite, r.Offset-3, 0x48|code[r.Offset-3]&rexR>>2, 0xc7, 0xc0|Register(code[r.Offset-1]))
			r.SetField(tpOffset, r.Offset, 0)
		} else {
			r.ReplaceCode(rewrite, r.Offset-2, OpMov)
			r.SetField(fromGOT, r.Offset, r.Addend)
		}
	case elf.R_X86_64_TLSDESC_CALL: // call *(%rax), which has nothing left to do
		r.ReplaceCode(rewrite, r.Offset, 0x66, 0x90)
		return r.Matches(code, 0, "\xff\x10")
	}
	return true
}
