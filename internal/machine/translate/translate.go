// Package translate turns the x86-64 code that a program was seen to execute into a WebAssembly module, which
// package accelerate runs.
//
// Each function of the program becomes a function of the module, with only the instructions that ran in training.
// Registers are globals, and an address is an offset in the module's memory. A function takes the number of the
// label to start at, and returns the address at which the program goes on. So for
//
//	call f
//	next:
//
// the module pushes the return address as the processor would, calls f's function, and compares its result with
// next. If the two differ, this function returns that result too. That one rule serves longjmp, exceptions, system
// calls, code that was not translated, and the limits on time and depth: all of the program's state is in the
// globals and the memory, so the module's own stack can be dropped at any point.
//
// The translation assumes what the psABI promises: no flag is read across a call or a return.
package translate

import (
	"cmp"
	"maps"
	"slices"

	"glasslink/internal/machine/accelerate"
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86"
)

// Translate translates what a profile holds.
func Translate(profile *Profile) *accelerate.Translation {
	p := &program{mappings: profile.code, decoded: map[uint64]*x86.Instruction{}, labelAt: map[uint64]*label{}}
	instructions, labels := p.translatable(profile.blocks)
	functions := p.partition(instructions, labels)

	t := new(accelerate.Translation)
	for _, m := range profile.code {
		t.Code = append(t.Code, accelerate.MappingOf(m))
	}
	var bodies [][]byte
	for _, f := range functions {
		bodies = append(bodies, f.translate())
		for _, l := range f.labels {
			t.Entries = append(t.Entries, accelerate.Entry{PC: uint32(l.pc), Target: l.target(p.liveAt(l.pc) != 0)})
		}
	}
	t.Module = module(bodies, len(t.Entries))
	return t
}

type program struct {
	mappings []memory.Mapping
	decoded  map[uint64]*x86.Instruction
	labelAt  map[uint64]*label
}

// A label is a place at which a function can be entered.
type label struct {
	pc       uint64
	function *function
	number   uint32
	called   bool // by a WebAssembly call, and not only by a branch or through the index
}

// A label's target in the index is its function's number, its own, and whether the code there reads a flag. A
// function with more labels is cut into pieces, so that the host need compile only those that run.
const (
	labelBits  = 6
	readsFlags = 1 << 30
)

func (l *label) target(live bool) uint32 {
	target := l.function.number<<labelBits | l.number
	if live {
		target |= readsFlags
	}
	return target
}

// at gives the instruction at an address, or nil if there is none.
func (p *program) at(pc uint64) *x86.Instruction {
	in, known := p.decoded[pc]
	if !known {
		if code := p.bytesAt(pc); len(code) > 0 {
			in = x86.Describe(code, pc)
		}
		p.decoded[pc] = in
	}
	return in
}

func (p *program) bytesAt(pc uint64) []byte {
	for _, m := range p.mappings {
		if m.Start <= pc && pc < m.End {
			rest := m.File[min(m.Offset+pc-m.Start, uint64(len(m.File))):]
			return rest[:min(uint64(len(rest)), m.End-pc, x86.MaxLength)]
		}
	}
	return nil
}

// translatable gives the instructions of the blocks that can be translated, in order, and the addresses that are reached
// otherwise than from the instruction before.
func (p *program) translatable(blocks map[uint64]bool) (chosen []*x86.Instruction, labels map[uint64]bool) {
	seen, labels := map[uint64]bool{}, map[uint64]bool{}
	for start, indirect := range blocks {
		labels[start] = labels[start] || indirect
		for in := p.at(start); in != nil && !seen[in.PC]; in = p.at(in.Next) {
			seen[in.PC] = true
			if p.canTranslate(in) {
				chosen = append(chosen, in)
			}
			if target, ok := directTarget(in); ok {
				labels[target] = true
			}
			if in.TransfersControl() {
				break
			}
		}
	}
	slices.SortFunc(chosen, func(a, b *x86.Instruction) int { return cmp.Compare(a.PC, b.PC) })
	return chosen, labels
}

// canTranslate finds out by trying, so that no second list of the instructions has to be kept.
func (p *program) canTranslate(in *x86.Instruction) bool {
	trial := function{program: p}
	return trial.instruction(in)
}

// partition shares out the instructions among functions, and gives each function its labels. Any division would be
// correct, but with the program's own, most branches stay within a function.
func (p *program) partition(instructions []*x86.Instruction, labels map[uint64]bool) (functions []*function) {
	starts := functionStarts(p.mappings)
	var f *function
	for i, in := range instructions {
		passed, _ := slices.BinarySearch(starts, in.PC+1)
		starts = starts[passed:]
		begins := f == nil || passed > 0 || len(f.labels) == 1<<labelBits
		if begins {
			f = &function{program: p, number: helperCount + uint32(len(functions))}
			functions = append(functions, f)
		}
		if begins || labels[in.PC] || !fallsInto(instructions[i-1], in.PC) {
			p.labelAt[in.PC] = &label{pc: in.PC, function: f, number: uint32(len(f.labels)), called: begins}
			f.labels = append(f.labels, p.labelAt[in.PC])
		}
		f.instructions = append(f.instructions, in)
	}
	for _, f := range functions {
		f.markCalled()
	}
	return functions
}

// functionStarts lists, in order, the functions that the mapped files have unwinding records for.
func functionStarts(mappings []memory.Mapping) []uint64 {
	starts := map[uint64]bool{}
	for _, m := range mappings {
		starts[m.Start] = true
		for pc := range unwoundFunctions(m) {
			starts[pc] = true
		}
	}
	return slices.Sorted(maps.Keys(starts))
}
