package amd64

import (
	"debug/elf"

	. "glasslink/linker/internal/arch" //lint:ignore ST1001 the formulas then read as in the psABI
	"glasslink/linker/record"
)

// The bits of a REX prefix: a 64-bit operand, and the fourth bit of two register numbers.
const rexW, rexR, rexB = 8, 4, 1

func rewrite(p *Plan, code []byte, t Target) bool {
	if !p.ThreadLocal {
		relaxLoad(p, code, t)
		return true
	}
	// Only an executable knows where thread-local variables are relative to the thread pointer.
	return t&InProgram == 0 || relaxTLS(p, code, t&Fixed != 0)
}

// relaxLoad makes an instruction use a symbol's address itself, where it was to load it from the GOT.
// The compiler could not know that the symbol would be in the same file.
func relaxLoad(p *Plan, code []byte, t Target) {
	kind := elf.R_X86_64(p.Type)
	hasRex := kind == elf.R_X86_64_REX_GOTPCRELX
	if p.Addend != -4 || p.Offset < 2 || hasRex && p.Offset < 3 || t&(Fixed|Null) == 0 || t&(Far|NoRelaxing) != 0 {
		return
	}
	opcode, modrm := code[p.Offset-2], code[p.Offset-1]
	promised := kind != elf.R_X86_64_GOTPCREL // the X in GOTPCRELX promises one of the forms below
	unmoving := t&InPIC == 0 || t&Null != 0 || t&Absolute != 0 && opcode == OpMov
	reachable := t&InPIC == 0 || t&(Null|Absolute) == 0
	switch {
	case promised && opcode == OpIndirect:
		if reachable {
			p.BranchDirectly(modrm, relative)
		}
	case promised && unmoving:
		toImmediate(p, code, hasRex, Field(S|A, 4, Unsigned), record.LoadToImmediate)
	case opcode == OpMov && reachable:
		p.Replace(record.LoadToAddress, p.Offset-2, OpLea)
		p.Become(relative, p.Offset, p.Addend)
	}
}

// toImmediate turns the memory operand of the instruction that ends with the field into a constant.
func toImmediate(p *Plan, code []byte, hasRex bool, field Howto, why record.Rewrite) bool {
	opcode, modrm, ok := Immediate(code[p.Offset-2], code[p.Offset-1])
	if !ok {
		return false
	}
	if hasRex {
		// The register moves to the other half of the ModRM byte, and its REX bit with it.
		rex := code[p.Offset-3]
		p.Replace(why, p.Offset-3, rex&^(rexR|rexB)|rex&rexR>>2, opcode, modrm)
		if rex&rexW != 0 {
			field.Range = Signed
		}
	} else {
		p.Replace(why, p.Offset-2, opcode, modrm)
	}
	p.Become(field, p.Offset, 0)
	return true
}

const loadThreadPointer = "\x64\x48\x8b\x04\x25\x00\x00\x00\x00" // mov %fs:0, %rax

// farCall is how the large code model asks for a variable: lea ...(%rip), %rdi;
// movabs $__tls_get_addr@pltoff, %rax; add GOT, %rax; call *%rax.
const farCall = "\x48\x8d\x3d????\x48\xb8?????????\x01?\xff\xd0"

// relaxTLS replaces a general way to reach a thread-local variable by the quickest that will do:
// a constant offset (local-exec) for the program's own, and one from the GOT (initial-exec) for a library's.
func relaxTLS(p *Plan, code []byte, own bool) bool {
	fromGOT := throughGOT.TLS(ThreadSlot)
	why := record.TLSToInitialExec
	if own {
		why = record.TLSToLocalExec
	}
	switch elf.R_X86_64(p.Type) {
	case elf.R_X86_64_TLSGD: // lea x@tlsgd(%rip), %rdi; call __tls_get_addr, padded to 16 bytes
		start, padding := p.Offset-4, ""
		if p.Sees(code, -3, farCall) {
			start, padding = p.Offset-3, "\x66\x0f\x1f\x44\x00\x00"
		} else if !p.Sees(code, -4, "\x66\x48\x8d\x3d????\x66???????") {
			return false
		}
		const field = "\x00\x00\x00\x00"
		p.TakesNext = true
		if own {
			p.Replace(why, start, []byte(loadThreadPointer+"\x48\x8d\x80"+field+padding)...) // lea offset(%rax), %rax
			p.Become(threadOffset, start+12, 0)
		} else {
			p.Replace(why, start, []byte(loadThreadPointer+"\x48\x03\x05"+field+padding)...) // add slot(%rip), %rax
			p.Become(fromGOT, start+12, -4)
		}
	case elf.R_X86_64_TLSLD: // lea x@tlsld(%rip), %rdi; call __tls_get_addr
		padding := "\x66\x66\x66"
		if p.Sees(code, -3, "\x48\x8d\x3d????\xff\x15????") {
			padding += "\x66"
		} else if p.Sees(code, -3, farCall) {
			padding += "\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00" // a long nop
		} else if !p.Sees(code, -3, "\x48\x8d\x3d????\xe8????") {
			return false
		}
		p.TakesNext = true
		p.Replace(record.TLSToLocalExec, p.Offset-3, []byte(padding+loadThreadPointer)...)
		p.Become(Field(0, 0, Wraps), p.Offset, 0)
	case elf.R_X86_64_DTPOFF32, elf.R_X86_64_DTPOFF64: // the base is now the thread pointer, as above
		p.Formula = S | A | MinusTP
	case elf.R_X86_64_GOTTPOFF: // mov or add x@gottpoff(%rip), %reg
		return !own || p.Offset >= 3 && toImmediate(p, code, code[p.Offset-3]&0xf0 == 0x40, threadOffset, why)
	case elf.R_X86_64_GOTPC32_TLSDESC: // lea x@tlsdesc(%rip), %rax
		if !p.Sees(code, -2, "\x8d") || p.Offset < 3 {
			return false
		}
		if own {
			p.Replace(why, p.Offset-3, 0x48|code[p.Offset-3]&rexR>>2, 0xc7, 0xc0|Register(code[p.Offset-1]))
			p.Become(threadOffset, p.Offset, 0)
		} else {
			p.Replace(why, p.Offset-2, OpMov)
			p.Become(fromGOT, p.Offset, p.Addend)
		}
	case elf.R_X86_64_TLSDESC_CALL: // call *(%rax), which has nothing left to do
		p.Replace(why, p.Offset, 0x66, 0x90)
		return p.Sees(code, 0, "\xff\x10")
	}
	return true
}
