package homework

import (
	"bytes"
	"debug/elf"
	"fmt"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"glasslink/internal/machine"
	"glasslink/internal/machine/x86"
	"glasslink/internal/objfile"
	"glasslink/internal/toolchain"
	"glasslink/internal/workspace"
	"glasslink/linker/record"
)

// A perturbation changes, for one run, everything that a program may not rely on: the random addresses, the
// time, new heap blocks, the stack below the stack pointer, and the registers that the psABI leaves
// undefined around a call.
//
// The machine is deterministic, so a program that prints a random address or an uninitialised variable
// prints the same each time, and that output would be mistaken for the right answer. What a program prints
// counts as determined only if no perturbation changes it.
type perturbation struct {
	round int
	built *trial
}

const (
	perturbedRuns = 3
	// maxStops bounds the cost of a perturbed run in a program that makes many calls.
	maxStops = 2000
	// The bytes of stack to fill at the start of main, and at each other stop.
	firstFill, laterFill = 32 << 10, 1 << 10
)

// runPerturbed builds and runs again, under a perturbation. built is the plain build, with handedIn.
func (g *Grader) runPerturbed(x *Exercise, link, run string, handedIn map[string][]byte, built *trial, round int) *trial {
	g.perturbation = &perturbation{round: round}
	defer func() { g.perturbation = nil }()
	if r := built.record(); r != nil && usesBuiltInRuntime(r.Args) {
		built = g.build(x, link, handedIn)
	}
	g.perturbation.built = built
	// MALLOC_PERTURB_ makes glibc's malloc fill each block that it gives out or takes back.
	return g.run(x, fmt.Sprintf("export MALLOC_PERTURB_=%d; %s", 0x35*(round+1), run), built)
}

// moveImage gives other addresses to the link of a gcc with no pack, as the real gcc would, unless
// the line chooses its own.
func (u *perturbation) moveImage(args []string) []string {
	places := func(arg string) bool {
		return strings.HasPrefix(arg, "-T") || strings.HasPrefix(arg, "--section-start")
	}
	if !usesBuiltInRuntime(args) || slices.ContainsFunc(args, places) {
		return args
	}
	return append(slices.Clip(args), fmt.Sprintf("-Ttext-segment=%#x", 0x11111000*(u.round+1)))
}

func (u *perturbation) configure(config *workspace.Config) {
	config.Seed = uint64(u.round+1) << 32
	config.Now = func() time.Time { return time.Unix(int64(u.round+1)*123_456_789, 0) }
	if u.built != nil && u.built.link != nil && !u.built.link.Failed {
		config.Attach = u.attach
	}
}

// A stop is an instruction before which the stack below the stack pointer, and these registers, hold
// nothing that the program may use.
type stop struct {
	registers []x86.Reg
	vectors   []int
	// aboveAL says that only the low byte of %rax counts: it gives the number of vector arguments.
	aboveAL bool
	isMain  bool
}

func (u *perturbation) attach(m *machine.Machine) (atBreakpoint func()) {
	program := m.First()
	if !bytes.Equal(u.built.files[path.Base(program.Path)], u.built.link.Output) {
		return nil // the record is of another program
	}
	stops, breakpoints := stopsOf(u.built.record()), map[uint64]bool{}
	for address := range stops {
		breakpoints[program.Bias+address] = true
	}
	program.CPU.Breakpoints = breakpoints
	random, left := rand.NewChaCha8([32]byte{byte(u.round)}), maxStops
	return func() {
		cpu := m.Current().CPU
		stops[cpu.RIP-program.Bias].scramble(cpu, random)
		left--
		if left == 0 {
			clear(breakpoints)
		}
	}
}

func (s stop) scramble(cpu *x86.CPU, random *rand.ChaCha8) {
	for _, r := range s.registers {
		cpu.SetReg(r, random.Uint64())
	}
	for _, n := range s.vectors {
		cpu.SetXMM(n, random.Uint64(), random.Uint64())
	}
	if s.aboveAL {
		cpu.SetReg(x86.RAX, random.Uint64()<<8|cpu.Reg(x86.RAX)&0xff)
	}
	junk := make([]byte, laterFill)
	if s.isMain {
		junk = make([]byte, firstFill)
	}
	_, _ = random.Read(junk) // it never fails
	// If the stack has not grown that far, Poke fails and changes nothing.
	_ = cpu.Mem.Poke(cpu.Reg(x86.RSP)-uint64(len(junk)), junk)
}

// The C library's output functions return an int, so they leave nothing in %rdx or %xmm0.
var outputFunction = regexp.MustCompile(`printf|^f?put|^fwrite$|^fflush$`)

// stopsOf finds the start of each compiled function, and each call from one module to another.
// Within a module, and in assembly, code may keep to conventions of its own.
func stopsOf(r *record.Record) map[uint64]stop {
	isCompiled := make([]bool, len(r.Files))
	for id, file := range r.Files {
		isCompiled[id] = file.Included && !toolchain.IsRuntime(file.Path) && objfile.Read(file.Data).SectionNamed(".comment") != nil
	}
	isOwn := func(id record.SectionID) bool {
		return id != record.None && r.Sections[id].File != record.None && isCompiled[r.Sections[id].File]
	}
	atMain := stop{registers: []x86.Reg{x86.RAX, x86.RCX, x86.RDX}, isMain: true}
	before, after := stop{registers: atMain.registers}, stop{registers: []x86.Reg{x86.RCX}}
	if r.Machine == elf.EM_X86_64 {
		scratch := []x86.Reg{x86.RCX, x86.R8, x86.R9, x86.R10, x86.R11}
		atMain.registers, atMain.vectors = append(scratch, x86.RAX), []int{0, 1, 2, 3, 4, 5, 6, 7}
		before, after = stop{aboveAL: true}, stop{registers: append(scratch, x86.RSI, x86.RDI), vectors: atMain.vectors[2:]}
	}
	afterOutput := stop{registers: append(slices.Clip(after.registers), x86.RDX), vectors: atMain.vectors}

	stops := map[uint64]stop{}
	for id, section := range r.Sections {
		if !isOwn(record.SectionID(id)) || section.Flags&elf.SHF_EXECINSTR == 0 || section.Output == record.None {
			continue
		}
		code := objfile.Read(r.Files[section.File].Data).Section(section.Index).Data
		for _, relocation := range r.Relocations(record.SectionID(id)) {
			if !isCall(relocation, code) {
				continue
			}
			callee := r.Symbols[relocation.Symbol]
			isNear := callee.Section != record.None && r.Sections[callee.Section].File == section.File
			// The compiler's own helpers take their arguments as they please.
			if isNear || strings.HasPrefix(callee.Name, "__") && !outputFunction.MatchString(callee.Name) {
				continue
			}
			call, next := relocation.Place-1, relocation.Place+4
			if _, follows := stops[call]; !follows {
				stops[call] = before
			}
			if !isOwn(callee.Section) && outputFunction.MatchString(callee.Name) {
				stops[next] = afterOutput
			} else {
				stops[next] = after
			}
		}
	}
	for _, symbol := range r.Symbols {
		switch {
		case symbol.Type != elf.STT_FUNC || !symbol.HasAddress || !isOwn(symbol.Section):
		case strings.Contains(symbol.Name, ".cold"): // the rest of a function, which is jumped to
		case symbol.Name == "main":
			stops[symbol.Address] = atMain
		default:
			stops[symbol.Address] = stop{}
		}
	}
	return stops
}

// isCall tells whether a relocation is that of a direct call instruction.
func isCall(r record.Relocation, code []byte) bool {
	const opcode = 0xe8
	isRelative := strings.HasSuffix(r.TypeName, "_PC32") || strings.HasSuffix(r.TypeName, "_PLT32")
	return isRelative && r.Outcome == record.Applied && r.Symbol != record.None && r.Offset-1 < uint64(len(code)) && code[r.Offset-1] == opcode
}
