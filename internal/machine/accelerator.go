package machine

import (
	"slices"
	"strings"

	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86"
)

// An Accelerator runs chosen programs faster than the interpreter does. The interpreter stays the definition:
// when an accelerated program does anything unusual, the whole run starts again without the Accelerator.
// A machine that has one must not be cloned.
type Accelerator interface {
	// Attach prepares to run the x86-64 program at a path. It gives nil to leave that to the interpreter. Its
	// only error is *vfs.NotArrived.
	Attach(path string, cache *x86.Cache) (Runner, error)
}

// A Runner executes the instructions of one program, in an address space that ends at CompactTop.
type Runner interface {
	// NewCPU gives the processor that the program starts on, with nothing mapped.
	NewCPU() *x86.CPU
	// Run is CPU.Run, with a budget of the Runner's own choice. It reports false if the program's state has been lost.
	Run(cpu *x86.CPU) (x86.Stop, bool)
	// Release says that the program has ended.
	Release()
}

// These give the compact layout of an accelerated program. The stack is lowest, so that it overflows into
// the null page, which is the only one that translated code can fault on.
const (
	CompactTop         = 496 << 20
	compactStackTop    = 0x400000
	compactLibraryZone = 48 << 20
)

// newProcessor gives the processor that a program starts on, and its Runner if it is to have one.
func (m *Machine) newProcessor(program *executable, env []string) (*x86.CPU, Runner, error) {
	runner, err := m.attach(program, env)
	if runner != nil {
		return runner.NewCPU(), runner, nil
	}
	return x86.New(program.mode, memory.New(m.config.Limits.Memory), m.config.Cache), nil, err
}

// attach gives the Runner of a program, or nil.
func (m *Machine) attach(program *executable, env []string) (Runner, error) {
	if m.config.Accelerator == nil || m.config.Randomise || m.config.Limits.Memory < CompactTop || program.mode != x86.Mode64 {
		return nil, nil
	}
	// A preloaded library is the student's code, which needs the interpreter's page faults.
	preloads := slices.ContainsFunc(env, func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return (name == "LD_PRELOAD" || name == "LD_AUDIT") && value != ""
	})
	if low, _, _ := program.extent(); preloads || !program.movable && low < compactStackTop {
		return nil, nil
	}
	runner, err := m.config.Accelerator.Attach(program.path, m.config.Cache)
	if runner != nil {
		m.runners = append(m.runners, runner)
	}
	return runner, err
}

// layOutCompactly chooses the addresses of an accelerated program. Libraries have a zone to themselves, so that
// each lies where it lay in training, whatever else the loader has mapped before it.
func (p *Process) layOutCompactly() (pieBase uint64) {
	p.StackTop, p.mmapBase, p.libraryZone = compactStackTop, CompactTop, compactLibraryZone
	p.CPU.Mem.Map(memory.Mapping{Start: lowestAddress, End: p.StackTop, Perm: memory.Read | memory.Write, Name: "[stack]"})
	return compactStackTop
}

// run executes the process's instructions, by its Runner if it has one. A Runner may overspend the budget.
func (p *Process) run(budget uint64) x86.Stop {
	if p.runner == nil {
		return p.CPU.Run(budget)
	}
	stop, ok := p.runner.Run(p.CPU)
	if !ok || stop.Reason != x86.Budget && stop.Reason != x86.Syscall {
		p.m.mustRestart = true
		return x86.Stop{Reason: x86.Budget}
	}
	return stop
}

// tendRunners releases the Runners whose programs have ended, and starts again if one has failed.
func (m *Machine) tendRunners() {
	if len(m.runners) == 0 {
		return
	}
	for _, p := range m.processes {
		m.mustRestart = m.mustRestart || p.runner != nil && p.CPU.Mem.Outgrown()
	}
	m.runners = slices.DeleteFunc(m.runners, func(r Runner) bool {
		inUse := !m.ended && !m.mustRestart && slices.ContainsFunc(m.processes, func(p *Process) bool { return p.runner == r && !p.exited })
		if !inUse {
			r.Release()
		}
		return !inUse
	})
	if m.mustRestart && !m.ended {
		m.restart()
	}
}

// restart runs the first program again, on the interpreter alone. The terminal gives it the same input, and
// shows none of its output twice.
func (m *Machine) restart() {
	m.kill()
	old := *m
	old.config.Accelerator = nil
	if err := m.begin(old.config, old.terminal, old.command); err != nil {
		m.outcome.ReadError = err
		m.kill()
	}
	m.OnCall, m.ReportsSleep = old.OnCall, old.ReportsSleep
}
