// Package debug steps a run of a program forwards and backwards. A run is deterministic, so
// going back is restoring an earlier snapshot and replaying up to the instruction wanted.
package debug

import (
	"bytes"
	"cmp"
	"slices"

	"glasslink/internal/machine"
	"glasslink/internal/machine/image"
	"glasslink/internal/machine/x86"
	"glasslink/internal/objfile"
)

// A Session is one run under control. It follows the first process, in whichever thread has its turn.
type Session struct {
	// Machine is the run's current state, and Previous its state before the latest command. Both are for reading only.
	Machine, Previous *machine.Machine
	// Event is why the run last stopped.
	Event Event
	// Index names the addresses of the run.
	Index image.Index

	// Breakpoints are names of symbols, which need not be loaded yet, addresses such as "0x401000",
	// or source lines such as "main.c:5".
	Breakpoints []string
	// Watches are the watched variables: the run stops after a store to any of them.
	Watches []Variable

	history
	output bytes.Buffer
	typed  [][]byte // input given in the debugger; nil is an end of input
	fed    int      // how many of typed the machine has had
	ended  bool
	// real is the original run that the session replays, and followed is how many pieces of its input have
	// been taken. real is nil once the debugger has been given input of its own.
	real     *machine.Machine
	followed int
	lines    map[*byte]*objfile.File // the mapped files whose source lines have been asked for

	yieldIfDue func() bool // called between slices of a command; false means stop
}

// Cause is why a run has stopped.
type Cause uint8

const (
	AtStart Cause = iota
	Working       // a command is under way
	Arrived       // the command did what was asked
	Interrupted
	HitBreakpoint
	HitWatch
	NeedsInput
	NeedsFile
	Ended
)

// An Event is a Cause with its details.
type Event struct {
	Cause Cause
	// Store and Changes are for HitWatch. Call names the system call that made the store, if one did.
	Call    string
	Store   x86.Stop
	Changes []Change
}

// New begins a session on a copy of a machine that has not run yet.
func New(start *machine.Machine) *Session {
	s := &Session{real: start, followed: len(start.Typed()), lines: map[*byte]*objfile.File{}}
	s.Machine = start.Detach(&s.output)
	s.CPU().Traced, s.Machine.WatchesCalls = true, true
	s.snapshots, s.interval = []snapshot{s.snapshot()}, firstInterval
	s.Previous = s.Start()
	return s
}

// Start is the run before its first instruction, for reading only.
func (s *Session) Start() *machine.Machine { return s.snapshots[0].machine }

// CPU is the processor of Thread.
func (s *Session) CPU() *x86.CPU { return s.Machine.First().CPU }

// Thread is the thread that executes the process's next instruction, or has just made a watched store.
func (s *Session) Thread() *machine.Thread { return s.Machine.First().Thread }

// PreviousCPU is the same thread's processor before the latest command, or else that of the thread that ran then.
func (s *Session) PreviousCPU() *x86.CPU {
	before := s.Previous.First()
	return cmp.Or(before.FindThread(s.Thread().TID), before.Thread).CPU
}

// Now is how many instructions have been completed.
func (s *Session) Now() uint64 { return s.Machine.Retired() }

// Over reports whether the run has ended.
func (s *Session) Over() bool { return s.ended }

// Output is what the program has printed up to now.
func (s *Session) Output() []byte { return s.output.Bytes() }

// Type gives the program a line of input, or with nil the end of its input.
func (s *Session) Type(line []byte) { s.typed, s.real = append(s.typed, slices.Clone(line)), nil }

// HasInput says that there is input which the program has not had. The real run may have been given
// some since the session began.
func (s *Session) HasInput() bool {
	if s.real != nil {
		s.typed, s.followed = append(s.typed, s.real.Typed()[s.followed:]...), len(s.real.Typed())
	}
	return s.fed < len(s.typed)
}

// stops says which points pause a call of advance.
type stops struct {
	user    bool   // the Breakpoints and Watches
	address uint64 // unless it is 0
}

// advance runs until the count of instructions reaches until, or until something else stops it. It ignores
// a breakpoint at the instruction where it begins.
func (s *Session) advance(until uint64, wanted stops) Event {
	began, thread := s.Now(), s.Thread()
	values := s.arm(wanted)
	for !s.ended {
		switch s.Machine.Run(min(until, s.nextPause()) - s.Now()) {
		case machine.Running:
			s.record()
			if s.Now() >= until {
				return Event{Cause: Arrived}
			}
			if !s.yieldIfDue() {
				return Event{Cause: Interrupted}
			}
			values = s.arm(wanted) // the student may have set a breakpoint meanwhile
		case machine.Paused:
			if stop := s.Machine.Stop(); stop.Reason == x86.Watch {
				return Event{Cause: HitWatch, Call: s.Machine.PausedIn, Store: stop, Changes: s.changes(*values, stop)}
			}
			if s.Now() > began || s.Thread() != thread {
				return Event{Cause: HitBreakpoint}
			}
		case machine.NeedsInput:
			if !s.feed() {
				return Event{Cause: NeedsInput}
			}
		case machine.NeedsFile:
			return Event{Cause: NeedsFile}
		case machine.Ended:
			s.ended = true
		}
	}
	return Event{Cause: Ended}
}

func (s *Session) feed() bool {
	if !s.HasInput() {
		return false
	}
	if line := s.typed[s.fed]; line == nil {
		s.Machine.EndInput()
	} else {
		s.Machine.Type(line)
	}
	s.fed++
	return true
}
