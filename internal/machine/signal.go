package machine

import (
	"math/bits"
	"slices"
)

// This file sends signals, and decides which thread takes each and what it then does.

// Signal is a Linux signal's number.
type Signal uint8

// These are the signals that the machine itself sends or treats specially.
const (
	SIGHUP   Signal = 1
	SIGINT   Signal = 2
	SIGILL   Signal = 4
	SIGTRAP  Signal = 5
	SIGABRT  Signal = 6
	SIGBUS   Signal = 7
	SIGFPE   Signal = 8
	SIGKILL  Signal = 9
	SIGSEGV  Signal = 11
	SIGPIPE  Signal = 13
	SIGALRM  Signal = 14
	SIGCHLD  Signal = 17
	SIGCONT  Signal = 18
	SIGSTOP  Signal = 19
	SIGTSTP  Signal = 20
	SIGTTIN  Signal = 21
	SIGTTOU  Signal = 22
	SIGURG   Signal = 23
	SIGXCPU  Signal = 24
	SIGXFSZ  Signal = 25
	SIGWINCH Signal = 28

	firstRealTime Signal = 32
	lastSignal    Signal = 64
)

func (s Signal) bit() uint64 { return 1 << (s - 1) }

// lowest gives the first signal of a set that is not empty.
func lowest(set uint64) Signal { return Signal(bits.TrailingZeros64(set) + 1) }

// These are sets of signals. By default, any signal that is in neither of the last two ends the process.
const (
	uncatchable      = 1<<(SIGKILL-1) | 1<<(SIGSTOP-1)
	stopsByDefault   = 1<<(SIGSTOP-1) | 1<<(SIGTSTP-1) | 1<<(SIGTTIN-1) | 1<<(SIGTTOU-1)
	ignoredByDefault = 1<<(SIGCHLD-1) | 1<<(SIGCONT-1) | 1<<(SIGURG-1) | 1<<(SIGWINCH-1)
)

// These are the special handlers, and the flags of sigaction(2).
const (
	defaultAction, ignoreSignal = 0, 1

	saNoChildStop = 0x1
	saNoChildWait = 0x2
	saSiginfo     = 0x4
	saOnStack     = 0x8000000
	saRestart     = 0x10000000
	saNoDefer     = 0x40000000
	saResetHand   = 0x80000000
)

type action struct{ handler, flags, restorer, mask uint64 }

func (a action) catches() bool { return a.handler > ignoreSignal }

type processSignals struct {
	actions       [lastSignal + 1]action
	sharedPending queue  // sent to the process, for any thread to take
	alarm         uint64 // when SIGALRM is due, or 0
}

type threadSignals struct {
	pending    queue
	blocked    uint64
	awaited    uint64 // the set that sigwait is waiting for
	suspended  bool   // in sigsuspend, which has put aside oldBlocked
	oldBlocked uint64
	frames     []frame
	altStack   altStack
}

// A queue holds pending signals in the order of their sending.
type queue []siginfo

func (q queue) set() (set uint64) {
	for _, info := range q {
		set |= info.signal.bit()
	}
	return set
}

// take removes the earliest instance of the lowest signal that is both pending and wanted.
func (q *queue) take(wanted uint64) (info siginfo, found bool) {
	wanted &= q.set()
	if wanted == 0 {
		return info, false
	}
	i := slices.IndexFunc(*q, func(info siginfo) bool { return info.signal == lowest(wanted) })
	info = (*q)[i]
	*q = slices.Delete(*q, i, i+1)
	return info, true
}

// takePending takes one of the current thread's own signals, or else one of the process's.
func (p *Process) takePending(wanted uint64) (siginfo, bool) {
	if info, found := p.pending.take(wanted); found {
		return info, true
	}
	return p.sharedPending.take(wanted)
}

func (p *Process) discardPending(set uint64) {
	inSet := func(info siginfo) bool { return info.signal.bit()&set != 0 }
	p.sharedPending = slices.DeleteFunc(p.sharedPending, inSet)
	for _, t := range p.threads {
		t.pending = slices.DeleteFunc(t.pending, inSet)
	}
}

func (p *Process) ignores(s Signal) bool {
	handler := p.actions[s].handler
	return handler == ignoreSignal || handler == defaultAction && s.bit()&ignoredByDefault != 0
}

// send makes a signal pending for a thread, or with nil for the process. A standard signal is pending at most
// once, and real-time signals queue. It reports false if the queue was full.
func (p *Process) send(to *Thread, info siginfo) bool {
	s, q := info.signal, &p.sharedPending
	if to != nil {
		q = &to.pending
	}
	switch {
	case p.exited:
		return true
	case s == SIGCONT:
		p.resume()
	case s.bit()&stopsByDefault != 0:
		p.discardPending(SIGCONT.bit())
	}
	full := s >= firstRealTime && p.pendingCount() >= p.limits[limitSignals].soft
	if full && info.code != sentByKill {
		return false
	}
	if q.set()&s.bit() == 0 || s >= firstRealTime && !full {
		*q = append(*q, info)
	}
	p.m.idle = 0
	return true
}

func (p *Process) pendingCount() uint64 {
	count := len(p.sharedPending)
	for _, t := range p.threads {
		count += len(t.pending)
	}
	return uint64(count)
}

// raise sends the current thread a signal that its own system call has earned.
func (p *Process) raise(s Signal) { p.send(p.Thread, siginfo{signal: s, pid: p.PID}) }

// resume is what SIGCONT does as it is sent, even if it is blocked or caught.
func (p *Process) resume() {
	p.discardPending(stopsByDefault)
	if p.stoppedBy != 0 {
		p.stoppedBy = 0
		p.notifyParent(continued)
	}
}

// dueSignals gives the pending signals that the current thread may take. As on Linux, the main thread runs the
// handler of a signal that was sent to the process, unless it blocks the signal.
func (p *Process) dueSignals() uint64 {
	if len(p.pending)+len(p.sharedPending) == 0 {
		return 0
	}
	shared := p.sharedPending.set()
	if main := p.threads[0]; main != p.Thread && main.TID == p.PID {
		shared &^= p.caught(shared &^ main.blocked)
	}
	return (p.pending.set() | shared) &^ p.blocked
}

// caught gives those of a set's signals that have handlers.
func (p *Process) caught(set uint64) uint64 {
	for rest := set; rest != 0; rest &= rest - 1 {
		if s := lowest(rest); !p.actions[s].catches() {
			set &^= s.bit()
		}
	}
	return set
}

// interruption gives the signal whose handler is waiting for the current system call to give up, or 0.
func (p *Process) interruption() Signal {
	if set := p.caught(p.dueSignals()); set != 0 {
		if own := set & p.pending.set(); own != 0 {
			return lowest(own)
		}
		return lowest(set)
	}
	return 0
}

// takeSignals acts on the signals that are due. A handler waits for the system call under way, which either
// completes or is interrupted: so wait gives the child whose SIGCHLD woke it, and not EINTR.
func (p *Process) takeSignals() {
	for !p.exited {
		due := p.dueSignals()
		switch {
		case due == 0:
			return
		case p.stoppedBy != 0 || due&SIGKILL.bit() != 0:
			due &= SIGKILL.bit()
		case p.inCall || p.vforkChild != 0:
			due &^= p.caught(due) | p.awaited
		}
		info, found := p.takePending(due)
		switch s := info.signal; {
		case !found:
			return
		case p.ignores(s):
		case p.actions[s].catches():
			p.enterHandler(info)
		case s.bit()&stopsByDefault != 0:
			if s == SIGSTOP || !p.m.isOrphaned(p.group) {
				p.stoppedBy = s
				p.notifyParent(stoppedWith(s))
			}
		default:
			p.die(Crash{Signal: s})
		}
	}
}

// resetHandlers is what execve does: the handlers' code is gone, but a signal that was ignored stays so.
func (p *Process) resetHandlers() {
	for i, a := range p.actions {
		p.actions[i] = action{}
		if a.handler == ignoreSignal {
			p.actions[i].handler = ignoreSignal
		}
	}
	p.frames, p.altStack = nil, altStack{}
}
