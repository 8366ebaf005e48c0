package x86

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86/softfloat"
)

// The layout that testdata/native.c shares.
const (
	zone, zoneSize     = 0x70000000, 0x200000
	codePage           = 0x70080000
	codeStart          = codePage + memory.PageSize/2
	dataPage, dataSize = 0x70100000, 2 * memory.PageSize
	gsBase             = 0x1230
)

type state struct {
	Regs      [16]uint64
	Flags, PC uint64
	Floats    [512]byte
}

// An instance is an instruction, perhaps a conditional jump after it, and the state they start in.
type instance struct {
	state
	Code, Operand [32]byte
	OperandAt     uint64
}

// A form is one way to encode a mnemonic, with each ModRM byte that keeps it so.
type form struct {
	prefix, rex, opcode []byte
	modRMs              []byte
}

// findForms tries every opcode, and sorts the ones that the processor accepts by mnemonic.
func findForms(mode Mode) map[x86asm.Op][]*form {
	forms := map[x86asm.Op][]*form{}
	rexes := [][]byte{nil}
	if mode == Mode64 {
		rexes = append(rexes, []byte{0x48})
	}
	for _, prefix := range [][]byte{nil, {0x66}, {0xf2}, {0xf3}} {
		for _, rex := range rexes {
			for n := range 512 {
				opcode := []byte{0x0f, byte(n)}[1-n/256:]
				if n < 256 && isPrefix(byte(n), mode) {
					continue
				}
				addForms(forms, form{prefix: prefix, rex: rex, opcode: opcode}, mode)
			}
		}
	}
	return forms
}

func isPrefix(b byte, mode Mode) bool {
	return strings.IndexByte("\x0f\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3", b) >= 0 || mode == Mode64 && b>>4 == 4
}

func addForms(forms map[x86asm.Op][]*form, start form, mode Mode) {
	type variant struct {
		mnemonic x86asm.Op
		register bool
	}
	found := map[variant]*form{}
	code := slices.Concat(start.prefix, start.rex, start.opcode, make([]byte, MaxLength))
	for modRM := range 256 {
		code[len(code)-MaxLength] = byte(modRM)
		var in instruction
		in.decode(code, codeStart, mode)
		if in.refusal != 0 {
			continue
		}
		key := variant{in.mnemonic, modRM >= 0xc0}
		if found[key] == nil {
			found[key] = new(start)
			forms[in.mnemonic] = append(forms[in.mnemonic], found[key])
		}
		found[key].modRMs = append(found[key].modRMs, byte(modRM))
	}
}

type generator struct {
	*rand.Rand
	mode Mode
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// integer favours the edges, where flags and carries change.
func (g generator) integer() uint64 {
	switch g.IntN(6) {
	case 0:
		return uint64(g.IntN(70) - 2)
	case 1:
		return 1<<pick(g, 7, 8, 15, 16, 31, 32, 63, 64) + uint64(g.IntN(3)-1)
	case 2:
		return uint64(g.Int64()<<1) >> g.IntN(64)
	case 3:
		return g.Uint64() << g.IntN(64)
	}
	return g.Uint64()
}

func (g generator) number(f softfloat.Format) softfloat.Bits80 {
	near := func(exp int32) uint16 { return uint16(exp+int32(g.IntN(7))-3) & uint16(2*f.MaxExp+1) }
	exp := pick(g, 0, uint16(2*f.MaxExp+1), near(0), near(f.MaxExp/2), near(f.MaxExp*3/2),
		near(f.MaxExp+pick[int32](g, 15, 31, 63, 127, -126, 1023, -1022, -int32(f.Precision))),
		near(f.MaxExp), near(f.MaxExp), near(f.MaxExp), near(f.MaxExp-3), near(f.MaxExp+int32(g.IntN(70))))
	mantissa := pick(g, 0, g.integer(), g.Uint64(), math.MaxUint64<<g.IntN(64))
	mantissa &^= 1 << 63
	if exp != 0 != g.oneIn(40) {
		mantissa |= 1 << 63
	}
	return softfloat.Bits80{Mantissa: mantissa, SignAndExp: exp + uint16(g.IntN(2))*uint16(2*f.MaxExp+2)}
}

func (g generator) packed(f softfloat.Format) uint64 {
	n := g.number(f)
	return uint64(n.SignAndExp)<<(f.Precision-1) | n.Mantissa<<1>>(65-f.Precision)
}

func (g generator) vector() (v vector) {
	size := pick[uint8](g, 1, 2, 4, 8)
	float := size >= 4 && !g.oneIn(4)
	for i := range lanes(size) {
		v.setLane(size, i, g.integer())
		if float {
			v.setLane(size, i, g.packed(formatOf(size)))
		}
	}
	return v
}

func (g generator) floats() (area [512]byte) {
	c := CPU{mode: g.mode, mxcsr: defaultMXCSR}
	c.fpu = fpu{control: defaultControl, top: Reg(g.IntN(8)), status: uint16(g.Uint32()) & (c0 | c1 | c2 | c3)}
	if g.oneIn(2) {
		c.mxcsr |= g.Uint32() & g.Uint32() & 0xffff
		c.fpu.control = 0x7f | pick[uint16](g, 0, 2, 3)<<8 | uint16(g.IntN(4))<<10
	}
	if g.oneIn(10) {
		c.mxcsr &^= 1 << (mxcsrMasksAt + g.IntN(6))
	}
	for i := range c.xmm {
		c.xmm[i] = pick(g, g.vector(), g.vector(), c.xmm[g.IntN(i+1)])
	}
	depth := pick[Reg](g, 7, 7, 7, 7, 7, 8, Reg(g.IntN(8)))
	for i := range Reg(8) {
		c.fpu.ring[i] = g.number(softfloat.Extended)
		c.fpu.full |= uint8(bit(i < depth)) << c.fpu.slot(i)
	}
	if g.oneIn(8) {
		c.fpu.ring[c.fpu.top] = c.fpu.ring[c.fpu.slot(1)]
	}
	copy(area[:], c.floatArea())
	return area
}

func (g generator) encode(f *form) []byte {
	rex := f.rex
	if g.mode == Mode64 && g.oneIn(2) {
		rex = []byte{0x40 | byte(len(rex))<<3 | byte(g.IntN(8))}
	}
	var extra []byte
	if g.oneIn(8) {
		extra = []byte{pick[byte](g, 0x2e, 0x3e, 0x66, 0x67, 0xf0)}
	} else if g.mode == Mode64 && g.oneIn(16) {
		extra = []byte{0x65}
	}
	code := slices.Concat(extra, f.prefix, rex, f.opcode, []byte{pick(g, f.modRMs...)})
	if g.oneIn(2) {
		code = append(code, byte(g.Uint32()))
	}
	if g.oneIn(4) {
		code = append(code, make([]byte, 3)...) // completes a short jump or a small immediate
	}
	for len(code) < MaxLength {
		code = binary.LittleEndian.AppendUint64(code, g.integer())
	}
	return code
}

// instance makes a random instance of a form, and returns it with its instruction decoded.
func (g generator) instance(f *form) (*instance, *instruction) {
	code, in := g.encode(f), new(instruction)
	in.decode(code, codeStart, g.mode)
	code = code[:in.next-in.pc]

	t := &instance{OperandAt: dataPage + uint64(g.IntN(dataSize-32))}
	t.Flags, t.Floats = g.Uint64()&(CF|PF|AF|ZF|SF|OF|DF)|alwaysSet, g.floats()
	switch g.IntN(8) {
	case 0:
		t.OperandAt = dataPage + memory.PageSize - uint64(g.IntN(16)) // across two pages
	case 1, 2, 3, 4, 5:
		t.OperandAt &^= 15
	}
	g.vector().put(t.Operand[:])
	if in.args[0].is80() && !g.oneIn(4) {
		put80(t.Operand[:], g.number(softfloat.Extended))
	}
	if in.mnemonic == x86asm.LDMXCSR && !g.oneIn(4) {
		clear(t.Operand[2:4])
	}
	for r := range int(g.mode) / 4 {
		t.Regs[r] = pick(g, g.integer(), g.integer(), g.integer(), t.Regs[g.IntN(r+1)])
		if in.transfersControl() && r != int(RCX) {
			t.Regs[r] = codePage + uint64(g.IntN(1000))
			binary.LittleEndian.PutUint64(t.Operand[:], t.Regs[r])
		}
	}
	t.Regs[RSP] = t.OperandAt
	if g.oneIn(2) {
		t.Regs[RBP] = t.OperandAt
	}
	if in.repeat != 0 {
		t.Regs[RCX] = uint64(g.IntN(pick(g, 3, 40, 3000)))
	}
	for i := range in.args {
		if in.args[i].kind == inMemory {
			g.aim(t, in, &in.args[i], code)
		}
	}
	for r := range t.Regs {
		t.Regs[r] = truncate(t.Regs[r], uint8(g.mode/8))
	}
	copy(t.Code[:], bytes.Repeat([]byte{0xcc}, len(t.Code)))
	copy(t.Code[:], code)
	if in.refusal == 0 && undefinedFlags(in, t)&^AF == 0 && !in.transfersControl() && len(code) < 13 && g.oneIn(2) {
		copy(t.Code[len(code):], []byte{0x70 + byte(g.IntN(16)), 4})
	}
	in.decode(t.Code[:], codeStart, g.mode)
	return t, in
}

// aim changes a register or the displacement so that a memory operand lies in the data, or just outside it.
func (g generator) aim(t *instance, in *instruction, arg *operand, code []byte) {
	target := t.OperandAt
	if g.oneIn(30) {
		target = pick[uint64](g, codePage, dataPage-2, dataPage+dataSize-1)
	} else if in.args[0].kind == in.args[1].kind {
		target += uint64(g.IntN(pick(g, 1, 20, 500)))
	}
	c := CPU{addressMask: math.MaxUint64}
	copy(c.regs[:], t.Regs[:])
	c.regs[GSBase] = gsBase
	distance := target - c.address(in, arg)
	if arg.reg != noReg {
		t.Regs[arg.reg] += distance
		return
	}
	for at := range max(0, len(code)-3) { // find the displacement by its effect
		trial := slices.Concat(code, make([]byte, MaxLength))
		width := pick(g, 4, 8)
		var field [8]byte
		binary.LittleEndian.PutUint64(field[:], binary.LittleEndian.Uint64(trial[at:])+distance)
		copy(trial[at:at+width], field[:])
		var moved instruction
		moved.decode(trial, codeStart, g.mode)
		for i := range moved.args {
			if moved.mnemonic == in.mnemonic && moved.next == in.next && moved.args[i].kind == inMemory && c.address(&moved, &moved.args[i]) == target {
				copy(code, trial)
				return
			}
		}
	}
}
