// Package machine is a small Linux for x86-64 and i386 programs: execve, processes, threads, signals and
// system calls, over the processor in x86, the address spaces in memory and the files in vfs.
//
// A run is deterministic. Time is counted in instructions, randomness comes from a seed and typed
// input is logged, so a Clone goes through exactly the same states as the machine it was made from.
package machine

import (
	"cmp"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
)

// Config is the environment that a program starts in.
type Config struct {
	FS  *vfs.FS
	Dir string // the working folder, free of links
	Env []string

	Stdout, Stderr io.Writer
	// Terminal says which of descriptors 0, 1 and 2 look like a terminal to the program.
	Terminal [3]bool

	Randomise bool // choose addresses at random, as Linux does by default
	Seed      uint64
	Epoch     int64 // the time at the start, in nanoseconds since 1970
	Limits    Limits

	// Hook may give Go code to run in place of the file at a path.
	Hook func(path string, args []string) Program
	// OnLook, if set, is called with each path that a system call looks up, found or not. The path is free of links.
	OnLook func(place string)
	// Cache keeps decoded code from one run to the next. It may be nil.
	Cache *x86.Cache
	// Accelerator may be nil.
	Accelerator Accelerator
}

// Program is Go code that execve runs as a process. It gives the exit status.
type Program func(Invocation) int

// Invocation is the part of its process that a Program can use.
type Invocation struct {
	Args, Env      []string
	Dir            string
	FS             *vfs.FS
	Stdout, Stderr io.Writer
	Kill           func() // ends the whole run
}

// Limits end a run that would not end by itself. A zero field takes its value from DefaultLimits.
type Limits struct {
	Instructions uint64
	SystemCalls  uint64
	Memory       uint64 // bytes of touched pages, in all processes
	Output       uint64 // bytes
	Processes    uint64 // at one time
	Threads      uint64 // at one time, in all processes
}

// DefaultLimits leave room for the C++ compiler.
func DefaultLimits() Limits {
	return Limits{Instructions: 20e9, SystemCalls: 2e6, Memory: 512 << 20, Output: 32 << 20, Processes: 64, Threads: 1024}
}

// Status is why Run returned.
type Status uint8

// After any status but Ended, Run can be called again.
const (
	Running    Status = iota // the budget is spent
	NeedsInput               // call Type or EndInput
	NeedsFile                // the file at Missing has not arrived
	Paused                   // at a breakpoint, or after a watched store: see Stop
	Ended                    // see Outcome
	Slept                    // see LastSleep
)

// Machine is one run of a program, with the processes that it starts.
type Machine struct {
	// OnCall, if set, is told of each system call that returns. A clone does not inherit it.
	OnCall func(Call)
	// WatchesCalls makes a run pause also after a system call that stores to watched memory. OnCall
	// is not told of that call, and PausedIn names it.
	WatchesCalls bool
	PausedIn     string
	// ReportsSleep makes Run return Slept whenever the clock has skipped ahead, so that the caller can let that
	// time pass. A clone does not inherit it.
	ReportsSleep bool

	config   Config
	command  command
	terminal *terminal // shared with clones
	cursor   cursor
	random   rand.PCG
	table    callTable

	first     *Process
	processes []*Process
	lastPID   int
	turn      int      // the index of the process whose current thread runs next
	turnLeft  uint64   // instructions
	turns     rand.PCG // chooses the lengths of short turns
	sharing   bool     // threads or processes have shared writable memory, so turns are short
	idle      int      // turns in a row in which no thread could go on
	tickets   uint64   // given to the threads that have waited on futexes
	shared    *sharedMemory

	retired, calls uint64
	slept          uint64 // nanoseconds skipped while every thread was asleep
	lastSleep      time.Duration

	stop    x86.Stop
	stored  x86.Stop // the watched store of the system call under way, if it has made one
	missing string
	outcome Outcome
	ended   bool

	runners     []Runner // that have not been released
	mustRestart bool
}

// A command is what the first process is asked to run.
type command struct {
	path string
	args []string
}

// Start loads a program as execve does, and leaves it before its first instruction. It fails with
// *ExecError, or with *vfs.NotArrived, after which it can be tried again.
func Start(config Config, path string, args []string) (*Machine, error) {
	l, d := &config.Limits, DefaultLimits()
	*l = Limits{cmp.Or(l.Instructions, d.Instructions), cmp.Or(l.SystemCalls, d.SystemCalls),
		cmp.Or(l.Memory, d.Memory), cmp.Or(l.Output, d.Output), cmp.Or(l.Processes, d.Processes), cmp.Or(l.Threads, d.Threads)}
	if config.Cache == nil {
		config.Cache = x86.NewCache()
	}
	m := new(Machine)
	if err := m.begin(config, &terminal{out: [3]io.Writer{1: config.Stdout, 2: config.Stderr}}, command{path, args}); err != nil {
		m.Kill()
		return nil, err
	}
	return m, nil
}

func (m *Machine) begin(config Config, t *terminal, c command) error {
	*m = Machine{
		config:   config,
		command:  c,
		terminal: t,
		random:   *rand.NewPCG(config.Seed, 0),
		lastPID:  firstPID,
		table:    newCallTable(),
		turnLeft: quantum,
		turns:    *rand.NewPCG(config.Seed, 1),
		shared:   &sharedMemory{fs: config.FS, objects: map[memory.SharedID]*sharedObject{}, room: config.Limits.Memory},
	}
	p := &Process{Thread: &Thread{}, m: m, PID: firstPID, parent: shellPID, group: firstPID, session: shellPID,
		dir: config.Dir, umask: 0o022 | config.FS.Umask, limits: defaultResourceLimits()}
	for fd := range 3 {
		p.install(fd, &description{kind: terminalFile, stream: fd, flags: oReadWrite}, false)
	}
	m.first, m.processes = p, []*Process{p}
	err := p.exec(c.path, c.args, config.Env, 0)
	if p.runner == nil {
		m.config.Accelerator = nil // a program such as make could not be started again
	}
	return err
}

// First is the process that Start made. Its registers and memory stay readable after it ends.
func (m *Machine) First() *Process { return m.first }

// Processes lists the processes that have not been reaped, in order of creation.
func (m *Machine) Processes() []*Process { return slices.Clone(m.processes) }

// Current is the process whose turn it is, and so the one that a breakpoint has paused.
func (m *Machine) Current() *Process { return m.processes[m.turn] }

// Retired counts the instructions that all processes have completed.
func (m *Machine) Retired() uint64 { return m.retired }

// Stop says where the processor last stopped.
func (m *Machine) Stop() x86.Stop { return m.stop }

// Missing is the file that the machine waits for, after NeedsFile.
func (m *Machine) Missing() string { return m.missing }

// Outcome says how the run ended, after Ended.
func (m *Machine) Outcome() Outcome { return m.outcome }

// LastSleep is how far the clock has skipped, after Slept.
func (m *Machine) LastSleep() time.Duration { return m.lastSleep }

// now is the time since the start, in nanoseconds. Each instruction takes one nanosecond.
func (m *Machine) now() uint64 { return m.retired + m.slept }

// Run executes exactly budget instructions, unless it has another reason to return first. How a run
// is cut into budgets makes no difference to it. After Running, the current thread is the one that executes next.
func (m *Machine) Run(budget uint64) Status {
	if m.config.OnLook != nil {
		defer m.config.FS.Watch(m.config.OnLook)()
	}
	for slept := m.slept; !m.ended; m.tendRunners() {
		if m.ReportsSleep && m.slept != slept {
			m.lastSleep = time.Duration(m.slept - slept)
			return Slept
		}
		p := m.processes[m.turn]
		p.expireTimers()
		p.takeSignals()
		switch {
		case m.ended:
		case p != m.Current(): // it has died, and been reaped at once
		case p.isHeld():
			m.passTurn()
		case p.inCall:
			if status := p.continueCall(); status != Running {
				return status
			}
		case m.turnLeft == 0:
			m.nextTurn()
		case budget == 0:
			return Running
		default:
			spent, paused := m.execute(p, budget)
			if paused {
				return Paused
			}
			budget -= min(spent, budget)
		}
	}
	return Ended
}

// execute runs the instructions of p's current thread until something needs the kernel.
func (m *Machine) execute(p *Process, budget uint64) (spent uint64, paused bool) {
	if m.retired >= m.config.Limits.Instructions {
		m.exceed(InstructionLimit, m.config.Limits.Instructions)
		return 0, false
	}
	budget = min(budget, m.turnLeft, m.config.Limits.Instructions-m.retired, p.untilTimer())
	m.shareMemory(p)
	p.CPU.Mem.Refresh()
	before := p.CPU.Retired
	m.stop = p.run(budget)
	spent = p.CPU.Retired - before
	m.retired += spent
	p.Retired += spent
	p.cpuTime += spent
	m.turnLeft -= min(spent, m.turnLeft)
	m.idle = 0
	switch m.stop.Reason {
	case x86.Budget:
	case x86.Breakpoint, x86.Watch:
		m.PausedIn = ""
		return spent, true
	case x86.Syscall, x86.Int80:
		p.beginCall(m.stop)
	default:
		p.fault(m.stop)
	}
	return spent, false
}

// shareMemory limits p to the part of the memory limit that the other processes do not use.
func (m *Machine) shareMemory(p *Process) {
	left := m.config.Limits.Memory
	for _, other := range m.processes {
		if !other.exited && other.CPU.Mem != p.CPU.Mem {
			left -= min(left, other.CPU.Mem.Resident())
		}
	}
	p.CPU.Mem.SetLimit(left)
}
