package loading

import (
	"bytes"
	"encoding/binary"
	"path"
	"slices"
	"strings"

	"glasslink/internal/machine"
	"glasslink/internal/machine/image"
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86"
	"glasslink/internal/toolchain"
	"glasslink/linker/diag"
)

// dlopen and dlsym print nothing when they fail, and a program may well expect them to. So they are looked
// at only after a run has failed or complained, by going through it again with a breakpoint on each.

const (
	// longestReplay is the most instructions that a run may have taken and still be gone through again.
	longestReplay = 200_000_000
	// givingUp is the most instructions that a program takes to report a failure and exit. One that ran
	// for longer had carried on.
	givingUp    = 100_000
	replaySlice = 1 << 18
)

// A request is a call of dlopen, dlsym or one of their kin.
type request struct {
	function string
	name     string // of the library or the symbol
	caller   string // the file that made the call, free of links
	place    diag.Place
	// anywhere says that dlsym was given RTLD_DEFAULT or RTLD_NEXT, and not a handle.
	anywhere bool
	next     bool // it was RTLD_NEXT

	// libraryPath is LD_LIBRARY_PATH as the program had it at a dlopen.
	libraryPath string

	back, sp uint64 // where it returns to, and the stack pointer at its start
	outer    *request
	resident map[string]bool

	failure   string // what dlerror gives after it
	failedAt  uint64
	errorRead bool
	// outlived says that the program went on to open another library.
	outlived bool
}

func (r *request) opens() bool { return strings.HasSuffix(r.function, "open") }

// mayBeExpected reports that nothing ties a failed request to the way in which the run ended.
func (r *request) mayBeExpected(o machine.Outcome) bool {
	calledNull := o.Crash != nil && o.Crash.Stop.Reason == x86.PageFault && o.Crash.Stop.PC == 0
	return !calledNull && (!r.errorRead || r.outlived)
}

// nameArguments gives the position of the name among each function's arguments.
var nameArguments = map[string]int{"dlopen": 0, "dlmopen": 1, "dlsym": 1, "dlvsym": 1}

// mayHaveRequested is a quick test, which spares most failed runs a replay.
func (w *Watcher) mayHaveRequested() bool {
	p := w.m.First()
	if p.Interpreter == "" {
		return w.openedLibrary
	}
	return slices.ContainsFunc(p.CPU.Mem.Mappings(), func(m memory.Mapping) bool {
		if m.Offset != 0 || m.Name != p.Path && toolchain.IsRuntime(m.Name) {
			return false
		}
		for function := range nameArguments {
			if bytes.Contains(m.File, []byte(function+"\x00")) {
				return true
			}
		}
		return false
	})
}

// A replay goes through a run's first process again, and notes the requests that fail.
type replay struct {
	*Watcher
	p         *machine.Process
	index     image.Index
	functions map[uint64]string // by address
	dlerror   uint64
	failed    []*request
}

// failedRequests gives the requests that the run did not recover from, and the load that they belong to.
func failedRequests(start, ended *machine.Machine, yield func() bool) (*load, []*request) {
	if ended.Retired() > longestReplay {
		return nil, nil
	}
	m := start.Detach(nil)
	r := &replay{Watcher: Watch(m), p: m.First(), functions: map[uint64]string{}}
	l := r.loadOf(r.p)
	r.p.CPU.Breakpoints = map[uint64]bool{}
	r.findFunctions()
	m.OnCall = func(c machine.Call) {
		r.onCall(c)
		if c.Name == "close" && c.Process == r.p && len(r.functions) == 0 {
			r.findFunctions() // the C library may just have been mapped
		}
	}
	for status := machine.Running; status == machine.Running || status == machine.Paused; {
		if !yield() || r.p.Launch != l.Launch {
			return nil, nil
		}
		if status == machine.Paused {
			r.onBreakpoint()
		}
		status = m.Run(replaySlice)
	}
	crash := ended.Outcome().Crash
	usedNull := crash != nil && crash.Stop.Reason == x86.PageFault && crash.Stop.Fault.Addr < memory.PageSize
	return l, slices.DeleteFunc(r.failed, func(failed *request) bool {
		calledNull := usedNull && crash.Stop.PC == 0 && !failed.opens()
		// A C++ program may give up by throwing, which takes the unwinder far longer than an exit.
		threw := crash != nil && crash.Signal == machine.SIGABRT && failed.errorRead && m.Retired()-failed.failedAt < 20*givingUp
		return m.Retired()-failed.failedAt > givingUp && !calledNull && !threw
	})
}

func (r *replay) findFunctions() {
	mem := r.p.CPU.Mem
	for _, o := range r.index.Objects(mem) {
		isStatic := r.p.Interpreter == "" && o.Path == r.p.Path
		if !isStatic && !strings.HasPrefix(path.Base(o.Path), "libc.") && !strings.HasPrefix(path.Base(o.Path), "libdl") {
			continue
		}
		for _, s := range o.Symbols {
			if _, isRequest := nameArguments[s.Name]; isRequest || s.Name == "dlerror" {
				r.functions[o.Bias+s.Addr], r.p.CPU.Breakpoints[o.Bias+s.Addr] = s.Name, true
			}
			if s.Name == "dlerror" {
				r.dlerror = o.Bias + s.Addr
			}
		}
	}
}

func (r *replay) onBreakpoint() {
	cpu, call := r.p.CPU, r.requests[r.p.Thread]
	switch function := r.functions[cpu.RIP]; {
	case function == "dlerror":
		if len(r.failed) > 0 {
			r.failed[len(r.failed)-1].errorRead = true
		}
	case function != "":
		r.begin(function)
	case call != nil && cpu.RIP == call.back && cpu.Reg(x86.RSP) > call.sp:
		r.finish()
	}
}

func (r *replay) begin(function string) {
	p, sp := r.p, r.p.CPU.Reg(x86.RSP)
	call := &request{function: function, name: p.Text(p.Argument(nameArguments[function])), back: p.Word(sp), sp: sp, outer: r.requests[p.Thread]}
	caller, _ := p.CPU.Mem.Find(call.back)
	call.caller, call.resident = caller.Name, mappedFiles(p)
	call.next = !call.opens() && int32(p.Argument(0)) == -1
	call.anywhere = call.next || !call.opens() && p.Argument(0) == 0
	if call.opens() {
		call.libraryPath = lookUp(r.environment(), "LD_LIBRARY_PATH")
	}
	r.requests[p.Thread], p.CPU.Breakpoints[call.back] = call, true
}

// environment reads the variables that the process has now, which setenv may have changed.
func (r *replay) environment() (env []string) {
	const most = 1000
	environ, found := r.index.Lookup(r.p.CPU.Mem, "__environ")
	if !found {
		return nil
	}
	for at := r.p.Word(environ.Addr); r.p.Word(at) != 0 && len(env) < most; at += r.p.WordSize() {
		env = append(env, r.p.Text(r.p.Word(at)))
	}
	return env
}

func (r *replay) finish() {
	call := r.requests[r.p.Thread]
	r.requests[r.p.Thread] = call.outer
	if r.p.CPU.Reg(x86.RAX) != 0 {
		// To open another library without asking why the first failed is to fall back on it.
		r.failed = slices.DeleteFunc(r.failed, func(earlier *request) bool {
			return call.opens() && earlier.opens() && (!earlier.errorRead || path.Base(earlier.name) == path.Base(call.name))
		})
		for _, earlier := range r.failed {
			earlier.outlived = earlier.outlived || call.opens()
		}
		return
	}
	// What the system's libraries probe for is their own affair.
	if call.caller != r.p.Path && toolchain.IsRuntime(call.caller) || len(r.failed) == maxMessages {
		return
	}
	call.failure, call.failedAt = r.askDlerror(), r.m.Retired()
	if call.failure != "" { // a symbol's value may be 0, and RTLD_NOLOAD finds nothing without failing
		call.place = r.index.Sources(r.p.CPU.Mem, call.back-1, r.p.Dir())[0]
		r.failed = append(r.failed, call)
	}
}

// askDlerror calls glibc's dlerror in a copy of the process, since the program itself may not.
func (r *replay) askDlerror() string {
	if r.dlerror == 0 {
		return ""
	}
	const redZone = 128
	m := r.m.Detach(nil)
	p, back := m.First(), r.p.CPU.RIP
	sp := (p.CPU.Reg(x86.RSP)-redZone)&^15 - p.WordSize()
	p.CPU.Mem.Write(sp, binary.LittleEndian.AppendUint64(nil, back)[:p.WordSize()])
	p.CPU.SetReg(x86.RSP, sp)
	p.CPU.RIP, p.CPU.Breakpoints = r.dlerror, map[uint64]bool{back: true}
	// The text is the thread's own, and other threads may pass the same place meanwhile.
	for end := m.Retired() + givingUp*uint64(len(p.Threads())); m.Run(end-m.Retired()) == machine.Paused; {
		if p.TID == r.p.TID {
			return p.Text(p.CPU.Reg(x86.RAX))
		}
	}
	return ""
}
