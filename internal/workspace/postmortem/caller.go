package postmortem

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/diagnosis"
	"glasslink/internal/machine"
	"glasslink/internal/machine/image"
	"glasslink/internal/machine/unwind"
	"glasslink/internal/machine/x86"
	"glasslink/internal/objfile"
	"glasslink/linker/diag"
)

// A tracer follows a crash inside a library back to the student's code.
type tracer struct {
	*machine.Crash
	index     image.Index
	objects   []image.Object
	inRuntime func(function string) bool
	start     *machine.Machine
	// atExit says that the crash came while exit was running, or a library's destructors were. Unwinding
	// cannot get from those to exit, since crtbegin.o has no tables.
	atExit bool
}

// Caller reports which of the student's calls led to a crash inside a library, and any clash of names that may
// explain a failed run. start is the run before its first instruction, and inRuntime knows the built-in runtime's functions.
func Caller(ended, start *machine.Machine, inRuntime func(function string) bool) (report diagnosis.RunReport, found bool) {
	o := ended.Outcome()
	t := &tracer{Crash: cmp.Or(o.Crash, &machine.Crash{Process: ended.First(), At: ended.Retired()}), inRuntime: inRuntime, start: start}
	if t.Stop.Reason == x86.Unsupported || o.Crash == nil && (o.Status == 0 || o.Limit != 0 || !t.hasOwnLibrary()) {
		return report, false
	}
	t.objects = t.index.Objects(t.Process.CPU.Mem)
	if d, ok := t.calledVariable(); ok {
		report.Diagnostics = []diag.Diagnostic{d}
	} else if d, ok := t.endlessWrapper(); ok {
		report.Diagnostics = []diag.Diagnostic{d}
	} else {
		report = t.trace()
		report.Diagnostics = append(report.Diagnostics, t.interposed(t.atExit)...)
	}
	return report, len(report.Diagnostics) > 0
}

// trace gives an empty report unless the crash was inside a library.
func (t *tracer) trace() (report diagnosis.RunReport) {
	p, start := t.Process, t.start
	if _, isFault := signalNames[t.Signal]; !isFault || t.locate(p.CPU.RIP).Path == "" || t.isOwn(p.CPU.RIP) {
		return report
	}
	inside, calls := t.frames()
	if len(calls) == 0 || !t.leavesOwnCode(calls[0]) {
		calls = t.withTailCall(calls, start)
	} else if last, found := t.lastExit(start); found && t.decode(last).Op == x86asm.JMP {
		// The library called back, as qsort does, and the student's function ended by jumping into it again.
		calls, inside = slices.Insert(calls, 0, last), inside[:1]
	}
	if len(calls) == 0 {
		if t.atExit {
			report.Diagnostics = []diag.Diagnostic{t.describeExit(inside)}
		}
		return report
	}
	return diagnosis.RunReport{Diagnostics: []diag.Diagnostic{t.describe(inside, calls)}, Call: calls[0]}
}

// frames unwinds the current thread's stack. inside holds an address in each of the library's frames, and calls the
// student's call instructions.
func (t *tracer) frames() (inside, calls []uint64) {
	inside = []uint64{t.Process.CPU.RIP}
	for _, back := range unwind.Returns(t.Process, t.objects) {
		t.atExit = t.atExit || slices.Contains([]string{"exit", "__cxa_finalize"}, t.locate(back-1).Symbol)
		if call, ok := t.callBefore(back); ok && t.isOwn(call) {
			calls = append(calls, call)
		} else if len(calls) == 0 {
			inside = append(inside, back-1)
		}
	}
	return inside, calls
}

var say = diagnosis.Say

func (t *tracer) locate(addr uint64) image.Place {
	return image.Locate(t.objects, t.Process.CPU.Mem, addr)
}

func (t *tracer) decode(addr uint64) x86asm.Inst {
	var code [x86.MaxLength]byte
	inst, _ := x86.Decode(code[:t.Process.CPU.Mem.Peek(addr, code[:])], t.Process.CPU.Mode()) // on failure its Op is 0
	return inst
}

// callBefore gives the address of the call that returns to back.
func (t *tracer) callBefore(back uint64) (call uint64, found bool) {
	for _, length := range []int{5, 6, 2, 3, 4, 7} { // a direct call is the commonest
		if inst := t.decode(back - uint64(length)); inst.Op == x86asm.CALL && inst.Len == length {
			return back - uint64(length), true
		}
	}
	return 0, false
}

// target gives the address that a direct call or jump leads to, or 0.
func (t *tracer) target(addr uint64) uint64 {
	inst := t.decode(addr)
	if distance, direct := inst.Args[0].(x86asm.Rel); direct {
		return addr + uint64(inst.Len) + uint64(distance)
	}
	return 0
}

func (t *tracer) leavesOwnCode(call uint64) bool {
	return t.target(call) != 0 && !t.isOwn(t.target(call))
}

// withTailCall adds the function that is missing from the stack, if an optimised one has ended by jumping into
// the library.
func (t *tracer) withTailCall(calls []uint64, start *machine.Machine) []uint64 {
	if last, found := t.lastExit(start); found && (len(calls) == 0 || last != calls[0]) {
		return slices.Insert(calls, 0, last)
	}
	if len(calls) > 0 && t.target(calls[0]) != 0 {
		return slices.Insert(calls, 0, t.target(calls[0]))
	}
	return calls
}

// rewind gives a short run as it was a little before its crash, or nil.
func (t *tracer) rewind(start *machine.Machine) *machine.Machine {
	const longestReplay, stepped = 20_000_000, 20_000
	if t.At > longestReplay || start.First().Launch != t.Process.Launch {
		return nil
	}
	replay := start.Detach(nil)
	replay.Run(t.At - min(t.At, stepped))
	return replay
}

// awaitTurn runs a replay until the next instruction is of the thread that crashed. It reports false at the crash.
func (t *tracer) awaitTurn(replay *machine.Machine) bool {
	for replay.Retired() < t.At && replay.Current().TID != t.Process.TID {
		if replay.Run(1) != machine.Running {
			return false
		}
	}
	return replay.Retired() < t.At
}

// lastExit replays the end of a short run, for the jump or call by which control last left the student's code
// and did not come back.
func (t *tracer) lastExit(start *machine.Machine) (exit uint64, found bool) {
	replay := t.rewind(start)
	if replay == nil {
		return 0, false
	}
	sp, isOwn := uint64(0), map[uint64]bool{}
	for t.awaitTurn(replay) {
		cpu := replay.First().CPU
		pc := cpu.RIP
		if _, known := isOwn[pc]; !known {
			isOwn[pc] = t.isOwn(pc)
		}
		if replay.Run(1) != machine.Running {
			break
		}
		if isOwn[pc] {
			exit, sp, found = pc, cpu.Reg(x86.RSP), t.decode(pc).Op != x86asm.RET
		}
		found = found && cpu.Reg(x86.RSP) <= sp
	}
	return exit, found
}

func (t *tracer) describe(inside, calls []uint64) diag.Diagnostic {
	d := diag.Diagnostic{Severity: diag.Error}
	for _, call := range slices.Compact(slices.Clone(calls)) { // a recursion is listed once
		d.Places = append(d.Places, t.placesOf(call)...)
	}
	callee := t.callee(calls[0], inside[len(inside)-1])
	threw := slices.ContainsFunc(inside, func(addr uint64) bool {
		return slices.Contains([]string{"__cxa_throw", "__cxa_rethrow"}, t.locate(addr).Symbol)
	})
	d.Message = diag.Message{Code: "crash-in-library", Facts: diag.Facts{"function": d.Places[0].Function, "callee": callee}}
	note := func(code diag.Code) { d.Notes = append(d.Notes, diag.Message{Code: code}) }
	stack, _ := t.Process.CPU.Mem.Find(t.Stop.Addr)
	switch aborted := t.Stop.Reason == 0; {
	case aborted && strings.HasPrefix(callee, "__stack_chk_fail"):
		d.Code = "aborted-by-call"
		note("canary-overwritten")
	case aborted && callee == "__assert_fail":
		d.Code = "aborted-by-call"
		note("assertion-failed")
	case aborted && threw:
		d.Code = "aborted-by-call"
		note("exception-not-caught")
	case aborted && slices.Contains([]string{"abort", "raise", "kill", "std::terminate"}, callee):
		d.Code = "aborted-by-call"
		if d.Places[0].Line > 0 && strings.Contains(t.locate(calls[0]).Symbol, ".cold") {
			note("calls-may-be-merged")
		}
	case aborted && callee == "__cxa_pure_virtual":
		note("reached-pure-virtual")
	case isAllocator(callee) || t.abortedInAllocator(inside):
		note("heap-check-failed")
	case t.Stop.Reason == x86.Protection && stack.Name == "[stack]":
		note("stack-misaligned")
	case callee == "exit":
		note("exit-runs-handlers")
	case !t.StackOverflow:
		d.Notes = t.argumentNotes(callee, calls[0], t.start)
		constructing := slices.ContainsFunc(calls, func(call uint64) bool {
			return isInitialiser(t.locate(call).Symbol) || strings.HasPrefix(t.locate(call).Symbol, "_GLOBAL__sub_I_")
		})
		if constructing && d.Notes[0].Code == "check-the-arguments" {
			note("perhaps-not-constructed")
		}
	}
	if d.Places[0].Line == 0 {
		note("no-line-information")
	}
	return d
}

// describeExit is for a crash in that clean-up, with none of the student's calls under way.
func (t *tracer) describeExit(inside []uint64) diag.Diagnostic {
	d := diag.Diagnostic{Severity: diag.Error, Message: say("crash-at-exit"), Notes: []diag.Message{say("exit-runs-handlers")}}
	if t.abortedInAllocator(inside) {
		d.Notes = append(d.Notes, say("heap-check-failed"))
	}
	return d
}

func (t *tracer) abortedInAllocator(inside []uint64) bool {
	return t.Stop.Reason == 0 && slices.ContainsFunc(inside, func(addr uint64) bool { return isAllocator(t.locate(addr).Symbol) })
}

func isAllocator(name string) bool {
	name = strings.TrimPrefix(name, "__libc_")
	return slices.Contains([]string{"malloc", "calloc", "realloc", "free", "cfree"}, name) || strings.HasPrefix(name, "operator new") || strings.HasPrefix(name, "operator delete")
}

func (t *tracer) placesOf(addr uint64) []diag.Place {
	places := t.index.Sources(t.Process.CPU.Mem, addr, t.Process.Dir())
	for i := range places {
		places[i].Function = cmp.Or(places[i].Function, fmt.Sprintf("%#x", addr))
	}
	return places
}

// callee names the library's function. The call's own target is the name that the student knows, as strlen
// is, where the code that ran may be __strlen_sse2 or have no symbol at all.
func (t *tracer) callee(call, outermost uint64) string {
	name := cmp.Or(t.slotCalled(call), t.locate(outermost).Symbol)
	if target := t.locate(t.target(call)); target.Symbol != "" && !t.isOwn(target.Addr) {
		name = strings.TrimSuffix(target.Symbol, "@plt")
	} else if chosen, _, isVariant := strings.Cut(name, "_sse2"); isVariant {
		name = strings.TrimLeft(chosen, "_") // a static program's PLT has no names
	}
	if name == "" {
		return path.Base(t.locate(outermost).Path)
	}
	return objfile.SourceSpelling(name, demangle.NoParams, demangle.NoTemplateParams)
}

// slotCalled names the function whose GOT slot a call goes through, as one compiled with -fno-plt does.
func (t *tracer) slotCalled(call uint64) string {
	inst := t.decode(call)
	if operand, ok := inst.Args[0].(x86asm.Mem); ok && operand.Base == x86asm.RIP {
		slot := call + uint64(inst.Len) + uint64(int32(operand.Disp))
		for _, o := range t.objects {
			if i := slices.IndexFunc(o.Relocations, func(r image.Relocation) bool { return o.Bias+r.Slot == slot && strings.HasSuffix(r.Type, "GLOB_DAT") }); i >= 0 {
				return o.Relocations[i].Symbol
			}
		}
	}
	return ""
}
