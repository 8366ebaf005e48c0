package disasm

import (
	"fmt"

	"golang.org/x/arch/x86/x86asm"
)

// memoryOperand is a memory operand with the details of its encoding, which x86asm drops.
// They matter here: a displacement of 0x0 is often a hole that the linker will fill.
type memoryOperand struct {
	x86asm.Mem
	arg             int // which of the instruction's arguments it is
	hasDisplacement bool
	idleIndex       bool // there is a SIB byte that the address did not need
	bits            int  // the size of an address
}

// readOperand finds the instruction's explicit memory operand, if it has one.
func readOperand(inst x86asm.Inst, code []byte) (memoryOperand, bool) {
	m := memoryOperand{arg: -1, bits: inst.AddrSize}
	for i, arg := range inst.Args {
		if mem, ok := arg.(x86asm.Mem); ok {
			m.Mem, m.arg = mem, i
		}
	}
	if m.bits == 0 {
		m.bits = inst.Mode
	}
	opcode, rest := splitOpcode(code, inst.Mode)
	if opcode&^3 == 0xa0 { // mov to or from a plain address
		m.hasDisplacement = true
		return m, m.arg >= 0 && m.bits != 16
	}
	if m.arg < 0 || len(rest) == 0 || m.bits == 16 {
		return m, false
	}
	mod, rm := rest[0]>>6, rest[0]&7
	if rm == 4 && len(rest) > 1 {
		base := rest[1] & 7
		m.Scale = 1 << (rest[1] >> 6)
		m.idleIndex = m.Index == 0 && (m.Scale > 1 || base != 4 && (m.Base != 0 || inst.Mode == 32))
	}
	if mod == 0 && rm == 5 && inst.Mode == 64 && m.Base == 0 {
		m.Base = x86asm.RIP // x86asm forgets it after a VEX prefix
	}
	m.Disp = int64(int32(m.Disp))
	m.hasDisplacement = mod != 0 || m.Base == 0 || m.Base == x86asm.RIP || m.Base == x86asm.EIP
	return m, true
}

// splitOpcode skips prefixes and gives the first opcode byte and what follows the whole opcode.
func splitOpcode(code []byte, bits int) (byte, []byte) {
	for i, b := range code {
		length := 1
		switch {
		case isPrefix(b), bits == 64 && b&0xf0 == 0x40:
			continue
		case i+1 == len(code):
		case b == 0x0f && (code[i+1] == 0x38 || code[i+1] == 0x3a):
			length = 3
		case b == 0x0f:
			length = 2
		case bits == 64 || code[i+1] >= 0xc0:
			length = max(1, vectorOpcodeLength[b])
		}
		return b, code[min(i+length, len(code)):]
	}
	return 0, nil
}

// vectorOpcodeLength is the size of a VEX or EVEX prefix with its opcode, by the first byte.
var vectorOpcodeLength = map[byte]int{0xc5: 3, 0xc4: 4, 0x62: 5}

func isPrefix(b byte) bool {
	switch b {
	case 0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf0, 0xf2, 0xf3:
		return true
	}
	return false
}

// String is the operand without its segment.
func (m memoryOperand) String() string {
	if m.Base == 0 && m.Index == 0 && !m.idleIndex {
		return fmt.Sprintf("%#x", uint64(m.Disp)&(^uint64(0)>>(64-m.bits)))
	}
	text := "("
	if m.hasDisplacement {
		text = fmt.Sprintf("%#x(", m.Disp)
	}
	if m.Base != 0 {
		text += registerName(m.Base)
	}
	switch {
	case m.Index != 0:
		text += fmt.Sprintf(",%s,%d", registerName(m.Index), m.Scale)
	case m.idleIndex && m.bits == 64:
		text += fmt.Sprintf(",%%riz,%d", m.Scale)
	case m.idleIndex:
		text += fmt.Sprintf(",%%eiz,%d", m.Scale)
	}
	return text + ")"
}
