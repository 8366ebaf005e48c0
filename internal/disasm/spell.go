package disasm

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// x86asm loosely imitates the objdump of 2014. This file corrects its text to what today's objdump prints,
// so that it matches the student's own terminal.

// respelt maps x86asm's words to those that today's objdump writes.
var respelt = map[string]string{
	"retq": "ret", "callq": "call", "jmpq": "jmp", "leaveq": "leave", "enterq": "enter", "xbeginq": "xbegin",
	"pushq": "push", "popq": "pop", "pushl": "push", "popl": "pop", "pushfq": "pushf", "popfq": "popf",
	"movsxd": "movslq", "cdqe": "cltq", "data32": "data16",
}

var (
	// An operand ends at a comma outside parentheses.
	operandPattern = regexp.MustCompile(`(?:[^,(]|\([^)]*\))+`)
	bitOperation   = regexp.MustCompile(`^(andn|bextr|blsi|blsmsk|blsr|bzhi|mulx|pdep|pext|rorx|sarx|shlx|shrx)[lq]$`)
)

// spell gives the mnemonic and the operands of inst, whose bytes are code.
func spell(inst x86asm.Inst, code []byte) (mnemonic, operands string) {
	if bytes.Equal(code, []byte{0x66, 0x90}) {
		return "xchg", "%ax,%ax"
	}
	shown := inst
	if operand, ok := readOperand(inst, code); ok {
		// x86asm is given the placeholder (%rax), which is found in its text and replaced afterwards.
		shown.Args[operand.arg] = x86asm.Mem{Segment: operand.Segment, Base: x86asm.RAX}
	}
	words := strings.Fields(strings.ReplaceAll(x86asm.GNUSyntax(shown, 0, nil), " {", "{"))
	var list []string
	if last := words[len(words)-1]; len(words) > 1 && strings.ContainsAny(last, "%$(.") {
		words, list = words[:len(words)-1], operandPattern.FindAllString(last, -1)
	}
	for i, text := range list {
		list[i] = spellOperand(inst, code, text, i == 0)
	}
	for i, word := range words {
		words[i] = spellWord(inst, word)
	}
	last := len(words) - 1
	switch {
	case inst.Op == x86asm.MOV && inst.Mode == 64 && isWideMove(inst):
		words[last] = "movabs"
	case inst.Op == x86asm.CALL && bytes.HasPrefix(code, []byte{0x66, 0x66, 0x48}):
		// Compilers pad the call of __tls_get_addr, to leave the linker room for a rewrite.
		words = slices.Insert(words, last, "rex.W")
	case inst.Mode == 64 && len(list) == 1 && strings.HasPrefix(list[0], "%cs:"):
		// 64-bit mode ignores this prefix; assemblers use it to make long no-ops.
		words, list[0] = slices.Insert(words, last, "cs"), list[0][len("%cs:"):]
	}
	return strings.Join(words, " "), strings.Join(list, ",")
}

func spellWord(inst x86asm.Inst, word string) string {
	switch {
	case word == "rep" && inst.Op == x86asm.RET:
		return "repz"
	case word == "repn" && inst.Op != x86asm.RET && inst.Op != x86asm.JMP && inst.Op != x86asm.CALL:
		return "repnz"
	case word == "repn":
		return "bnd"
	case word == "ds" && (inst.Op == x86asm.JMP || inst.Op == x86asm.CALL):
		return "notrack"
	case bitOperation.MatchString(word):
		return word[:len(word)-1]
	case respelt[word] != "":
		return respelt[word]
	}
	return word
}

func spellOperand(inst x86asm.Inst, code []byte, text string, first bool) string {
	if number, ok := strings.CutPrefix(text, "$"); ok {
		if value, err := strconv.ParseInt(number, 0, 64); err == nil {
			return fmt.Sprintf("$%#x", uint64(value)&(^uint64(0)>>(64-immediateBits(inst))))
		}
	}
	if text == "%st" && namesTopOfStack(inst, first) {
		return "%st(0)"
	}
	if operand, ok := readOperand(inst, code); ok && strings.Contains(text, "(%rax)") {
		if vectorOpcodeLength[code[0]] > 0 {
			// x86asm can take a byte inside a VEX prefix for a segment prefix.
			text = text[strings.IndexByte(text, ':')+1:]
		}
		return strings.Replace(text, "(%rax)", operand.String(), 1)
	}
	return text
}

// immediateBits is the width to which the processor extends a constant.
func immediateBits(inst x86asm.Inst) int {
	switch first := inst.Args[0].(type) {
	case x86asm.Mem:
		return min(max(inst.MemBytes, 1), 8) * 8
	case x86asm.Reg:
		for i, last := range []x86asm.Reg{x86asm.R15B, x86asm.R15W, x86asm.R15L, x86asm.R15} {
			if first <= last {
				return 8 << i
			}
		}
	}
	return inst.Mode
}

// namesTopOfStack reports whether an x87 instruction encodes the top of the stack as an operand. objdump
// writes such an operand as %st(0), and an implied one as %st.
func namesTopOfStack(inst x86asm.Inst, first bool) bool {
	if inst.Args[1] == nil {
		return true
	}
	opcode := inst.Opcode >> 24
	encodedLast := opcode == 0xdc || opcode == 0xde
	other := inst.Args[0] != inst.Args[1]
	return !other && first != encodedLast
}

func isWideMove(inst x86asm.Inst) bool {
	opcode := inst.Opcode >> 24
	return opcode&^7 == 0xb8 && inst.DataSize == 64 || opcode&^3 == 0xa0 && inst.AddrSize == 64
}
