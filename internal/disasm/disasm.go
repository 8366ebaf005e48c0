// Package disasm writes x86 instructions in AT&T syntax, as today's objdump does.
package disasm

import (
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// Instruction is one decoded instruction.
type Instruction struct {
	Address uint64
	Bytes   []byte
	// Mnemonic includes the prefixes. It is "(bad)" for a byte that begins no instruction.
	Mnemonic, Operands string
	// Target is the address that a relative operand stands for, if Refers is not Nowhere.
	Target uint64
	Refers Reference
}

// Reference is how an instruction names an address relative to its own.
type Reference uint8

const (
	Nowhere Reference = iota
	Branch            // a jump or a call, whose operand is Target
	Memory            // an operand such as 0x2ed1(%rip)
)

// unknownToX86asm lists the instructions without operands that compilers and glibc use, and x86asm cannot decode.
var unknownToX86asm = []struct{ encoding, mnemonic string }{
	{"\xf3\x0f\x1e\xfa", "endbr64"}, {"\xf3\x0f\x1e\xfb", "endbr32"},
	{"\xc5\xf8\x77", "vzeroupper"}, {"\xc5\xfc\x77", "vzeroall"},
	{"\x0f\x01\xee", "rdpkru"}, {"\x0f\x01\xef", "wrpkru"},
}

func decodeUnknown(code []byte, bits int) (Instruction, bool) {
	for _, known := range unknownToX86asm {
		if bytes.HasPrefix(code, []byte(known.encoding)) {
			return Instruction{Bytes: code[:len(known.encoding)], Mnemonic: known.mnemonic}, true
		}
	}
	return decodeShadowStack(code, bits)
}

// Length is len(Decode(code).Bytes), found without the cost of making text.
func Length(code []byte, bits int) int {
	if in, ok := decodeUnknown(code, bits); ok {
		return len(in.Bytes)
	}
	if inst, err := decode(code, bits); err == nil && inst.Op != 0 {
		return inst.Len
	}
	return 1
}

// Decode reads the instruction at the start of code, which must not be empty.
// bits is 64 for x86-64 and 32 for i386.
func Decode(code []byte, address uint64, bits int) Instruction {
	if in, ok := decodeUnknown(code, bits); ok {
		in.Address = address
		return in
	}
	inst, err := decode(code, bits)
	if err != nil || inst.Op == 0 {
		return Instruction{Address: address, Bytes: code[:1], Mnemonic: "(bad)"}
	}
	in := Instruction{Address: address, Bytes: code[:inst.Len]}
	in.Mnemonic, in.Operands = spell(inst, in.Bytes)
	next := address + uint64(inst.Len)
	if distance, ok := inst.Args[0].(x86asm.Rel); ok {
		in.Refers, in.Target = Branch, (next+uint64(distance))&(^uint64(0)>>(64-bits))
		in.Operands = fmt.Sprintf("%x", in.Target)
	} else if operand, ok := readOperand(inst, in.Bytes); ok && operand.Base == x86asm.RIP {
		in.Refers, in.Target = Memory, next+uint64(operand.Disp)
	}
	return in
}

// decode pads the code before it calls x86asm, which would otherwise index past the end.
func decode(code []byte, bits int) (x86asm.Inst, error) {
	var padded [32]byte
	copy(padded[:], code)
	inst, err := x86asm.Decode(padded[:], bits)
	inst.Mode = bits // x86asm leaves Mode unset after a VEX prefix
	if inst.Len > len(code) {
		return inst, x86asm.ErrTruncated
	}
	return inst, err
}

// End is the address of the next instruction.
func (in Instruction) End() uint64 { return in.Address + uint64(len(in.Bytes)) }

// Text is the instruction as objdump lays it out. name, which may be nil, names a target or gives "".
func (in Instruction) Text(name func(address uint64) string) string {
	text := strings.TrimRight(fmt.Sprintf("%-6s %s", in.Mnemonic, in.Operands), " ")
	if in.Refers == Memory {
		text += fmt.Sprintf("  # %x", in.Target)
	}
	if in.Refers != Nowhere && name != nil {
		if label := name(in.Target); label != "" {
			text += " <" + label + ">"
		}
	}
	return text
}

// decodeShadowStack reads rdssp and incssp, which x86asm does not know.
func decodeShadowStack(code []byte, bits int) (Instruction, bool) {
	if len(code) < 4 || code[0] != 0xf3 {
		return Instruction{}, false
	}
	rex, rest := byte(0), code[1:]
	if bits == 64 && rest[0]&0xf0 == 0x40 {
		rex, rest = rest[0], rest[1:]
	}
	if len(rest) < 3 || rest[0] != 0x0f {
		return Instruction{}, false
	}
	in := Instruction{Bytes: code[:len(code)-len(rest)+3]}
	opcode, modrm := rest[1], rest[2]
	first, suffix := x86asm.EAX, "d"
	if rex&8 != 0 {
		first, suffix = x86asm.RAX, "q"
	}
	register := registerName(first + x86asm.Reg(modrm&7+rex&1<<3))
	switch {
	case opcode == 0x1e && modrm&^7 == 0xc8:
		in.Mnemonic, in.Operands = "rdssp"+suffix, register
	case opcode == 0xae && modrm&^7 == 0xe8:
		in.Mnemonic, in.Operands = "incssp"+suffix, register
	}
	return in, in.Mnemonic != ""
}

func registerName(r x86asm.Reg) string {
	name := strings.ToLower(r.String())
	switch {
	case r >= x86asm.R8L && r <= x86asm.R15L:
		name = strings.TrimSuffix(name, "l") + "d"
	case r >= x86asm.X0 && r <= x86asm.Z31:
		name = name[:1] + "mm" + name[1:]
	}
	return "%" + name
}
