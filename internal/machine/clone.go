package machine

import (
	"slices"

	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
)

// This file makes processes and threads. To Linux both are clones, which differ in how much they share.

// These are the flags of clone(2) that the machine acts on.
const (
	cloneVM            = 0x100
	cloneSighand       = 0x800
	cloneVfork         = 0x4000
	cloneThread        = 0x10000
	cloneSetTLS        = 0x80000
	cloneParentSetTID  = 0x100000
	cloneChildClearTID = 0x200000
	cloneChildSetTID   = 0x1000000
)

// cloneArgs is what fork, vfork, clone and clone3 all come down to.
type cloneArgs struct {
	flags               uint64
	exitSignal          uint64
	sp                  uint64 // 0 leaves the stack pointer as it is
	parentTID, childTID uint64 // where to store the new ID
	tls                 uint64
}

func (p *Process) sysFork(args) (uint64, error) {
	return p.clone(cloneArgs{exitSignal: uint64(SIGCHLD)})
}

func (p *Process) sysVfork(args) (uint64, error) {
	return p.clone(cloneArgs{flags: cloneVM | cloneVfork, exitSignal: uint64(SIGCHLD)})
}

func (p *Process) sysClone(a args) (uint64, error) {
	c := cloneArgs{flags: a[0] &^ 0xff, exitSignal: a[0] & 0xff, sp: a[1], parentTID: a[2], childTID: a[3], tls: a[4]}
	if p.is32() {
		c.childTID, c.tls = c.tls, c.childTID
	}
	return p.clone(c)
}

func (p *Process) sysClone3(a args) (uint64, error) {
	const fields = 8
	if a[1] < 8*fields {
		return 0, vfs.EINVAL
	}
	f, err := p.readIntegers(a[0], 8, fields)
	if err != nil {
		return 0, err
	}
	stack, size := f[5], f[6]
	if (stack == 0) != (size == 0) {
		return 0, vfs.EINVAL
	}
	return p.clone(cloneArgs{flags: f[0], childTID: f[2], parentTID: f[3], exitSignal: f[4], sp: stack + size, tls: f[7]})
}

func (c cloneArgs) has(flag uint64) bool { return c.flags&flag != 0 }

func (p *Process) clone(c cloneArgs) (uint64, error) {
	m := p.m
	if c.has(cloneThread) && (!c.has(cloneSighand) || c.has(cloneVfork)) || c.has(cloneSighand) && !c.has(cloneVM) || c.exitSignal > uint64(lastSignal) {
		return 0, vfs.EINVAL
	}
	if !p.mayClone(c) {
		return 0, vfs.EAGAIN
	}
	t, err := p.newThread(c)
	if err != nil {
		return 0, err
	}
	child := p
	if c.has(cloneThread) {
		p.lastThread++
		t.Number, p.threads = p.lastThread, append(p.threads, t)
	} else {
		child = p.newProcess(t, c)
	}
	// Linux ignores a bad address in these two.
	if c.has(cloneChildSetTID) {
		_ = child.write(c.childTID, integers(4, uint64(t.TID)))
	}
	if c.has(cloneParentSetTID) {
		_ = p.write(c.parentTID, integers(4, uint64(t.TID)))
	}
	if c.has(cloneVfork) {
		p.vforkChild = t.TID
	} else if c.has(cloneVM) {
		m.sharing = true
	}
	m.shortenTurn()
	return uint64(t.TID), nil
}

// mayClone ends the run at one of the machine's limits. At the program's own limit, the call only fails.
func (p *Process) mayClone(c cloneArgs) bool {
	m, limits := p.m, p.m.config.Limits
	switch threads := uint64(m.threadCount()); {
	case threads >= p.limits[limitProcesses].soft:
	case !c.has(cloneThread) && uint64(len(m.processes)) >= limits.Processes:
		m.exceed(ProcessLimit, limits.Processes)
	case threads >= limits.Threads:
		m.exceed(ThreadLimit, limits.Threads)
	default:
		return true
	}
	return false
}

// newThread makes a thread that returns from the caller's system call with 0.
func (p *Process) newThread(c cloneArgs) (*Thread, error) {
	t := &Thread{Number: 1, CPU: p.CPU.Clone(p.CPU.Mem), Stack: p.Stack}
	if c.has(cloneSetTLS) {
		if err := p.setThreadPointer(t.CPU, c.tls); err != nil {
			return nil, err
		}
	}
	p.m.lastPID++
	t.TID, t.blocked = p.m.lastPID, p.blocked
	t.CPU.SetReg(x86.RAX, 0)
	if !c.has(cloneVM) || c.has(cloneVfork) {
		t.frames, t.altStack = slices.Clone(p.frames), p.altStack
	}
	if c.has(cloneChildClearTID) {
		t.clearTID = c.childTID
	}
	if c.sp != 0 {
		t.CPU.SetReg(x86.RSP, c.sp)
		t.CPU.ForgetCalls()
		if stack, ok := p.CPU.Mem.Find(c.sp - 1); ok && stack.Name != "[stack]" {
			t.Stack = memory.Range{Start: stack.Start, End: c.sp}
		}
	}
	return t, nil
}

// newProcess makes a child whose only thread is t.
func (p *Process) newProcess(t *Thread, c cloneArgs) *Process {
	t.CPU.Breakpoints = nil // a debugger follows the parent
	if !c.has(cloneVM) {
		t.CPU.Mem = p.CPU.Mem.Clone()
		t.CPU.Mem.Watch()
	}
	child := &Process{
		Thread: t, threads: []*Thread{t}, lastThread: 1,
		m: p.m, PID: t.TID, parent: p.PID, group: p.group, session: p.session, exitSignal: Signal(c.exitSignal),
		Path: p.Path, Launch: p.Launch, Layout: p.Layout, dir: p.dir, umask: p.umask, fds: slices.Clone(p.fds), limits: p.limits,
	}
	child.actions = p.actions
	for _, fd := range child.fds {
		if fd.description != nil {
			fd.refs++
		}
	}
	p.m.processes = append(p.m.processes, child)
	return child
}

// releaseParent lets a thread that called vfork go on.
func (p *Process) releaseParent() {
	if parent := p.m.process(p.parent); parent != nil {
		for _, t := range parent.threads {
			if t.vforkChild == p.PID {
				t.vforkChild = 0
			}
		}
	}
}
