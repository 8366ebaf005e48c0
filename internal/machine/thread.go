package machine

import (
	"slices"

	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86"
)

// Thread is one flow of control in a process. It has its own registers, signal mask and system call under way,
// and shares everything else.
type Thread struct {
	TID    int
	Number int      // counts the process's threads from 1, in the order of their creation, as gdb does
	CPU    *x86.CPU // its Mem is the address space; execve replaces both
	// Stack is where the stack that clone was given lies. It is empty for a thread on the stack that execve made.
	Stack memory.Range
	// Retired counts the thread's own instructions. CPU.Retired counts those of its whole process.
	Retired uint64

	threadSignals

	inCall     bool     // a system call has begun and has not returned
	call       x86.Stop // the instruction that began it
	began      uint64   // the machine's count of instructions then
	wake       uint64   // when its timeout ends, or 0
	piped      uint64   // how many bytes it has written to a pipe so far
	futex      futexWait
	vforkChild int // the process that has borrowed this thread's memory, or 0

	clearTID   uint64 // the address of the word that is cleared when the thread ends, which pthread_join waits on
	robustList uint64 // the address of the C library's list of the robust mutexes that the thread holds
}

func (t *Thread) copy(mem *memory.Space) *Thread {
	twin := *t
	twin.CPU = t.CPU.Clone(mem)
	twin.pending, twin.frames = slices.Clone(t.pending), slices.Clone(t.frames)
	return &twin
}

// Threads lists the process's threads in order of creation. After its end, they are those that it had then.
func (p *Process) Threads() []*Thread { return slices.Clone(p.threads) }

// HasHadThreads says whether the program has ever started a thread.
func (p *Process) HasHadThreads() bool { return p.lastThread > 1 }

// FindThread gives the process's thread with an ID, or nil.
func (p *Process) FindThread(tid int) *Thread {
	if i, found := p.searchThreads(tid); found {
		return p.threads[i]
	}
	return nil
}

func (p *Process) searchThreads(tid int) (int, bool) {
	return slices.BinarySearchFunc(p.threads, tid, func(t *Thread, tid int) int { return t.TID - tid })
}

// In gives the process as one of its threads sees it, for reading only.
func (p *Process) In(t *Thread) *Process {
	view := *p
	view.Thread = t
	return &view
}

// switchTo makes t the current thread. Whoever watches the process sets the current thread's processor, so
// those settings are handed on, with the count of instructions.
func (p *Process) switchTo(t *Thread) {
	t.CPU.Retired, t.CPU.Breakpoints, t.CPU.Traced = p.CPU.Retired, p.CPU.Breakpoints, p.CPU.Traced
	p.Thread = t
}

func (p *Process) sysGettid(args) (uint64, error) { return uint64(p.TID), nil }

func (p *Process) sysSetTIDAddress(a args) (uint64, error) {
	p.clearTID = a[0]
	return uint64(p.TID), nil
}

// sysExit ends the calling thread, and the process only if that was its last.
func (p *Process) sysExit(a args) (uint64, error) {
	if len(p.threads) == 1 {
		return p.sysExitGroup(a)
	}
	ended := p.Thread
	p.releaseRobustMutexes(ended)
	p.announceEnd()
	p.threads = slices.DeleteFunc(p.threads, func(t *Thread) bool { return t == ended })
	p.m.nextTurn()
	if p.Thread == ended {
		p.switchTo(p.threads[0])
	}
	return 0, errNoReturn
}

// announceEnd wakes whoever has joined the current thread.
func (p *Process) announceEnd() {
	if p.clearTID != 0 && p.write(p.clearTID, make([]byte, 4)) == nil {
		p.wakeFutex(p.futexAt(p.clearTID, false), 1, anyWaiter)
	}
}

// leaveMemory is the part of exit and execve that other users of the process's memory can see.
func (p *Process) leaveMemory() {
	for _, t := range p.threads {
		p.releaseRobustMutexes(t)
	}
	if slices.ContainsFunc(p.m.processes, func(other *Process) bool { return other != p && other.CPU.Mem == p.CPU.Mem }) {
		p.announceEnd()
	}
	p.releaseParent()
}

// becomeOnlyThread ends the other threads, as execve does. The one that is left takes the process's ID.
func (p *Process) becomeOnlyThread() {
	p.threads, p.lastThread = []*Thread{p.Thread}, 1
	p.TID, p.Number, p.Stack, p.clearTID, p.robustList = p.PID, 1, memory.Range{}, 0, 0
}
