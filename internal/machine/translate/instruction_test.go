package translate

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tetratelabs/wazero"
	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine"
	"glasslink/internal/machine/accelerate"
	"glasslink/internal/machine/accelerate/wazerohost"
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86"
	"glasslink/internal/matrix"
)

// Each snippet has a slot of its own in the code, which is otherwise filled with int3.
const (
	codeAt, slotSize = 0x400000, 128
	dataAt, dataSize = 0x10000000, 2 * memory.PageSize
	int3             = 0xcc
)

type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// integer favours the edges, where flags change.
func (g generator) integer() uint64 {
	return pick(g, uint64(g.IntN(70)-2), 1<<pick(g, 7, 8, 15, 16, 31, 32, 63, 64)+uint64(g.IntN(3)-1),
		g.Uint64()>>g.IntN(64), g.Uint64()<<g.IntN(64), g.Uint64())
}

func programOf(code []byte) (*program, memory.Mapping) {
	m := memory.Mapping{Start: codeAt, End: codeAt + memory.PageUp(uint64(len(code))), Perm: memory.Read | memory.Exec, Name: "code", File: code}
	return &program{mappings: []memory.Mapping{m}, decoded: map[uint64]*x86.Instruction{}}, m
}

// encodings finds, by trying random bytes, ways to write each instruction that is translated.
func (g generator) encodings(tries int) map[x86asm.Op][][]byte {
	found := map[x86asm.Op][][]byte{}
	for range tries {
		code := slices.Concat(pick(g, nil, nil, []byte{0x66}, []byte{0x66}, []byte{0xf2}, []byte{0xf3}, []byte{0x64}, []byte{0xf0}),
			pick(g, nil, []byte{0x40 | byte(g.IntN(16))}), pick(g, nil, []byte{0x0f}), []byte{byte(g.Uint32()), byte(g.Uint32()) | pick[byte](g, 0, 0xc0)})
		code = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(code, g.integer()), g.integer())
		if in := x86.Describe(code, codeAt); in != nil {
			code = code[:in.Next-in.PC]
			if p, _ := programOf(append(slices.Clip(code), 0xc3)); p.canTranslate(in) { // with ret after it, no flag is live
				found[in.Op] = append(found[in.Op], code)
			}
		}
	}
	return found
}

// start gives random registers, with those that the instructions use as pointers aimed at the data.
func (g generator) start(cpu *x86.CPU, pc uint64, instructions []*x86.Instruction) {
	for r := range x86.Reg(16) {
		cpu.SetReg(r, pick(g, g.integer(), g.integer(), cpu.Reg(x86.Reg(g.IntN(int(r)+1)))))
		low, high := cpu.XMM(g.IntN(int(r) + 1))
		cpu.SetXMM(int(r), pick(g, g.integer(), low), pick(g, g.integer(), high))
	}
	if g.IntN(2) == 0 {
		cpu.SetReg(x86.RDX, pick(g, 0, uint64(int64(cpu.Reg(x86.RAX))>>63))) // as before a division
	}
	inData := func() uint64 { return dataAt + 512 + uint64(g.IntN(dataSize-1024))&^pick[uint64](g, 0, 15, 15) }
	cpu.SetReg(x86.RSP, inData())
	cpu.SetReg(x86.RBP, inData())
	cpu.SetReg(x86.FSBase, 0x120)
	cpu.SetFlags(g.Uint64() &^ x86.DF)
	cpu.RIP = pc
	for _, in := range instructions {
		if in.Repeat != 0 {
			cpu.SetReg(x86.RCX, uint64(g.IntN(pick(g, 2, 60))))
		}
		for _, arg := range in.Args {
			if arg.Kind == x86.InMemory && arg.Reg != x86.NoReg && in.Op != x86asm.LEA {
				cpu.SetReg(arg.Reg, inData()-cpu.Reg(arg.Segment)-cpu.Reg(arg.Index)<<arg.Scale-arg.Value)
			}
		}
	}
}

// A bench runs the same snippets from their translation and on the interpreter.
type bench struct {
	generator
	t           *testing.T
	program     *program
	accelerator *accelerate.Accelerator
	runner      machine.Runner
	fast, slow  *x86.CPU
}

func newBench(t *testing.T, g generator, snippets [][]byte) *bench {
	code := bytes.Repeat([]byte{int3}, len(snippets)*slotSize)
	for i, snippet := range snippets {
		copy(code[i*slotSize:], snippet)
	}
	p, mapping := programOf(code)
	profile := &Profile{code: p.mappings, blocks: map[uint64]bool{}}
	for i, snippet := range snippets {
		pc := codeAt + uint64(i*slotSize)
		for in := p.at(pc); in != nil && in.PC < pc+uint64(len(snippet)); in = p.at(in.Next) {
			profile.blocks[in.PC] = in.PC == pc
		}
	}
	file := Translate(profile).Encode()
	b := &bench{generator: g, t: t, program: p, accelerator: accelerate.New(wazerohost.New(t, wazero.NewRuntimeConfigInterpreter()))}
	b.runner, _ = b.accelerator.For("", func(string) ([]byte, error) { return file, nil }).Attach("", nil)
	if b.runner == nil {
		t.Fatal("the translation did not load")
	}
	b.fast, b.slow = b.runner.NewCPU(), x86.New(x86.Mode64, memory.New(1<<20), nil)
	for _, cpu := range []*x86.CPU{b.fast, b.slow} {
		cpu.Mem.Map(mapping)
		cpu.Mem.Map(memory.Mapping{Start: dataAt, End: dataAt + dataSize, Perm: memory.Read | memory.Write})
	}
	return b
}

func describe(cpu *x86.CPU, flags flagSet) string {
	text := fmt.Sprintf("rip=%x retired=%d", cpu.RIP, cpu.Retired)
	for i, bit := range accelerate.FlagBits {
		if flags&(1<<i) != 0 {
			text += fmt.Sprintf(" %cF=%d", "CZSOP"[i], cpu.Flags()>>bit&1)
		}
	}
	for r := range 16 {
		low, high := cpu.XMM(r)
		text += fmt.Sprintf(" r%d=%x xmm%d=%x:%x", r, cpu.Reg(x86.Reg(r)), r, high, low)
	}
	return text
}

// try runs one snippet both ways from a random state. It reports false if the interpreter met a fault on the way,
// which translated code need not notice.
func (b *bench) try(n int, snippet []byte) bool {
	pc := codeAt + uint64(n*slotSize)
	var instructions []*x86.Instruction
	for in := b.program.at(pc); in != nil && in.PC < pc+uint64(len(snippet)); in = b.program.at(in.Next) {
		instructions = append(instructions, in)
	}
	b.start(b.slow, pc, instructions)
	var data, fastData [dataSize]byte
	for at := 0; at < dataSize; at += 8 {
		binary.LittleEndian.PutUint64(data[at:], b.Uint64()>>(at%3*31))
	}
	b.slow.Mem.Write(dataAt, data[:])
	b.fast.Mem.Write(dataAt, data[:])
	b.slow.Retired = 0
	b.fast = b.slow.Clone(b.fast.Mem)
	before := describe(b.slow, keptFlags)

	// A branch to nowhere ends a snippet too, if translated code can hold its address.
	want := b.slow.Run(100)
	if want.Reason != x86.Trap && (want.Reason != x86.PageFault || want.Fault.Access != memory.Exec || want.Addr >= 1<<31) {
		return false
	}
	// The interpreter takes each int3, and the translation must have stored the flags that might be read after it.
	flags := keptFlags
	if slices.ContainsFunc(instructions, func(in *x86.Instruction) bool { return !goesOn(in) || in.Op == x86asm.CALL }) {
		flags = 0
	}
	got, ok := b.runner.Run(b.fast)
	b.slow.Mem.Read(dataAt, data[:])
	b.fast.Mem.Read(dataAt, fastData[:])
	if !ok || got.Reason != want.Reason || describe(b.fast, flags) != describe(b.slow, flags) || data != fastData {
		listing := ""
		for _, in := range instructions {
			decoded, _ := x86.Decode(b.program.bytesAt(in.PC), x86.Mode64)
			listing += x86asm.GNUSyntax(decoded, in.PC, nil) + "; "
		}
		b.t.Fatalf("%s(% x)\nfrom %s\ntranslated (no trap: %v, same memory: %v), against interpreted:\n%s",
			listing, snippet, before, ok, data == fastData, cmp.Diff(strings.Fields(describe(b.fast, flags)), strings.Fields(describe(b.slow, flags))))
	}
	return true
}

const (
	// killFlags is "cmp %eax, %eax". With it after an instruction, that instruction's flags are dead.
	killFlags = "\x39\xc0"
	// readHalfCarry is lahf.
	readHalfCarry = "\x9f"
)

func TestEachInstructionDoesWhatTheInterpreterDoes(t *testing.T) {
	g, each := generator{rand.New(rand.NewPCG(1, 1))}, 30
	if matrix.Whole {
		each = 400
	}
	encodings := g.encodings(4000 * each)
	var snippets [][]byte
	var ops []x86asm.Op
	for _, op := range slices.Sorted(maps.Keys(encodings)) {
		for range each {
			jumpOverNop := string([]byte{0x70 + byte(g.IntN(16)), 1, 0x90})
			after := pick(g, "", killFlags, jumpOverNop, jumpOverNop+killFlags, jumpOverNop+killFlags, readHalfCarry)
			snippets, ops = append(snippets, append(slices.Clip(pick(g, encodings[op]...)), after...)), append(ops, op)
		}
	}
	b := newBench(t, g, snippets)
	translated := map[x86asm.Op]int{}
	for n, snippet := range snippets {
		for range 3 {
			if b.try(n, snippet) && b.program.canTranslate(b.program.at(codeAt+uint64(n*slotSize))) {
				translated[ops[n]]++
			}
		}
	}
	for op := range encodings {
		if translated[op] == 0 {
			t.Errorf("no instance of %v was compared", op)
		}
	}
	if counts := b.accelerator.Counts; len(translated) < 140 || counts.Translated < uint64(len(snippets)) {
		t.Errorf("%d kinds of instruction were translated, and they ran %d times", len(translated), counts.Translated)
	}
}

// Flags that are pending must survive the instructions between their setting and their use.
func TestSequencesDoWhatTheInterpreterDoes(t *testing.T) {
	g, count := generator{rand.New(rand.NewPCG(2, 2))}, 4000
	if matrix.Whole {
		count = 60000
	}
	encodings := g.encodings(60000)
	var simple [][]byte
	for _, op := range slices.Sorted(maps.Keys(encodings)) {
		for _, code := range encodings[op] {
			in := x86.Describe(code, codeAt)
			if !in.TransfersControl() && op != x86asm.MOV && !slices.ContainsFunc(in.Args, func(arg x86.Operand) bool { return arg.Kind == x86.InMemory }) {
				simple = append(simple, code)
			}
		}
	}
	snippets := make([][]byte, count)
	for n := range snippets {
		for range 2 + g.IntN(5) {
			code := pick(g, simple...)
			if g.IntN(3) == 0 {
				snippets[n] = append(snippets[n], 0x70+byte(g.IntN(16)), byte(len(code)))
			}
			snippets[n] = append(snippets[n], code...)
		}
		snippets[n] = append(snippets[n], pick(g, "", killFlags)...)
	}
	b, compared := newBench(t, g, snippets), 0
	for n, snippet := range snippets {
		if b.try(n, snippet) {
			compared++
		}
	}
	if compared < count*3/4 || b.accelerator.Counts.Translated < uint64(2*count) {
		t.Errorf("%d of %d sequences were compared, with %+v", compared, count, b.accelerator.Counts)
	}
}
