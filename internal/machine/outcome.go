package machine

import (
	"slices"

	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
)

// Outcome is how a run ended.
type Outcome struct {
	// Status is the first process's exit status as a shell gives it: 128 + n for signal n.
	Status int
	// Crash is set if a signal ended the first process.
	Crash *Crash
	// Limit, unless it is 0, is the limit that ended the run, and Allowed is its value.
	Limit   Limit
	Allowed uint64
	// Deadlock is set if every thread was waiting for something that could never happen.
	Deadlock bool
	// Lacked lists the features that the program asked for and the machine lacks. Each request failed with an error.
	Lacked []Lack
	// ReadError is the host's latest failure to read a file. The program got EIO for it.
	ReadError error
}

// Limit names a field of Limits.
type Limit uint8

const (
	InstructionLimit Limit = iota + 1
	SystemCallLimit
	MemoryLimit
	OutputLimit
	ProcessLimit
	ThreadLimit
)

// Lack is a part of Linux that the machine leaves out.
type Lack uint8

// Network is the missing feature that programs most often ask for.
const Network Lack = 1

func (m *Machine) lacks(what Lack, errno vfs.Errno) error {
	if !slices.Contains(m.outcome.Lacked, what) {
		m.outcome.Lacked = append(m.outcome.Lacked, what)
	}
	return errno
}

// Crash is the death of a process by a signal.
type Crash struct {
	Signal Signal
	// Stop is the fault. Its Reason is 0 if the signal was sent, as abort does.
	Stop x86.Stop
	// Process holds the registers and memory at that moment. Its current thread is the one that took the signal.
	Process *Process
	// At is how many instructions the machine had completed.
	At uint64
	// StackOverflow says that the address lies just below a stack that may not grow any more.
	StackOverflow bool
	// NoCaller says that the code at the entry point returned, and so jumped to argc.
	NoCaller bool
}

// exceed ends the run at a limit.
func (m *Machine) exceed(limit Limit, allowed uint64) {
	m.outcome.Limit, m.outcome.Allowed = limit, allowed
	m.kill()
}

// kill ends every process.
func (m *Machine) kill() {
	if !m.first.exited || m.outcome.Limit != 0 {
		m.outcome.Status = 128 + int(SIGKILL)
	}
	for _, p := range m.processes {
		p.closeAll()
	}
	m.ended = true
	m.releaseUnmapped()
}

// Kill ends the run from outside.
func (m *Machine) Kill() {
	m.kill()
	m.tendRunners()
}
