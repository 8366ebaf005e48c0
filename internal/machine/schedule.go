package machine

import (
	"slices"

	"glasslink/internal/machine/vfs"
)

// This file is the scheduler. Threads take turns on one processor, in order of process and then of creation. A
// thread that waits in a system call uses its turn to try the call again.

const (
	// quantum is how many instructions a turn lasts while no memory is shared.
	quantum = 1 << 20
	// shortQuantum is the longest turn once memory is shared. Turns then have random lengths, so that one can end
	// between any two instructions and a data race shows even in a short loop.
	shortQuantum = 1 << 13
)

func (m *Machine) threadCount() (count int) {
	for _, p := range m.processes {
		count += len(p.threads)
	}
	return count
}

func (m *Machine) turnLength() uint64 {
	if !m.sharing || m.threadCount() == 1 {
		return quantum
	}
	return 1 + m.turns.Uint64()%shortQuantum
}

// shortenTurn keeps a long turn from going on after it has made a rival for its memory.
func (m *Machine) shortenTurn() { m.turnLeft = min(m.turnLeft, m.turnLength()) }

func (m *Machine) nextTurn() {
	p := m.Current()
	next, _ := p.searchThreads(p.TID + 1)
	if p.exited || next == len(p.threads) {
		m.turn, next = (m.turn+1)%len(m.processes), 0
		p = m.Current()
	}
	if !p.exited {
		p.switchTo(p.threads[next])
	}
	m.turnLeft = m.turnLength()
}

// isHeld says that the current thread has no use for its turn.
func (p *Process) isHeld() bool {
	return p.exited || p.stoppedBy != 0 || p.vforkChild != 0 || p.futex.waiting && !p.timedOut() && p.dueSignals() == 0
}

// stalled says that every thread has had a turn and none could go on.
func (m *Machine) stalled() bool { return m.idle >= m.threadCount() }

// passTurn schedules the next thread when the current one has to wait. After two idle rounds, which let
// any thread ask for input, time skips to the next timer. If there is no timer, the run is deadlocked.
func (m *Machine) passTurn() {
	m.nextTurn()
	m.idle++
	if m.idle <= 2*m.threadCount() {
		return
	}
	timers := m.timers()
	if len(timers) == 0 {
		m.outcome.Deadlock = !m.first.exited
		m.kill()
		return
	}
	m.slept += slices.Min(timers) - m.now()
	m.idle = 0
}

// timers gives the times of the alarms and timeouts that are still to come.
func (m *Machine) timers() (times []uint64) {
	for _, p := range m.processes {
		if !p.exited {
			times = append(times, p.alarm)
			for _, t := range p.threads {
				times = append(times, t.wake)
			}
		}
	}
	return slices.DeleteFunc(times, func(at uint64) bool { return at <= m.now() })
}

func (p *Process) sysYield(args) (uint64, error) {
	p.m.turnLeft = 0
	return 0, nil
}

// sysGetaffinity claims two processors, so that a program which starts a thread for each has more than one.
func (p *Process) sysGetaffinity(a args) (uint64, error) {
	const processors = 0b11
	size := uint64(uint32(a[1]))
	if size == 0 || size%p.WordSize() != 0 {
		return 0, vfs.EINVAL
	}
	return p.WordSize(), p.write(a[2], p.words(processors))
}

// A Wait is what a thread is waiting for.
type Wait struct {
	Call  string  // the system call, or "" if the thread can go on
	Futex uint64  // the address of the word that it waits on, or 0
	Joins *Thread // the thread whose end will change that word, or nil
}

// Wait says what the current thread is waiting for.
func (p *Process) Wait() (w Wait) {
	if p.inCall && !p.futex.woken && !p.timedOut() {
		call, _ := p.currentCall()
		w.Call = call.name
	}
	if p.futex.waiting {
		w.Futex = p.futex.addr
		if i := slices.IndexFunc(p.threads, func(t *Thread) bool { return t.clearTID == w.Futex }); i >= 0 {
			w.Joins = p.threads[i]
		}
	}
	return w
}
