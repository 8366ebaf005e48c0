package machine

import (
	"slices"

	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/vfs"
)

// These are the IDs that a program sees for the adopter of orphans, its parent, itself and its user.
const (
	initPID  = 1
	shellPID = 1000
	firstPID = 1001
	userID   = 1000
)

// Process is one running program.
type Process struct {
	// Thread is the current thread: the one whose turn it is, or was last.
	*Thread
	PID  int
	Path string // of the executable, free of links
	// Launch is shared with the copies that fork and Clone make, until their next execve.
	Launch *Launch
	Layout

	m                      *Machine
	runner                 Runner    // nil unless the program is accelerated
	threads                []*Thread // in order of TID, and never empty
	lastThread             int       // the Number of the latest
	parent, group, session int
	dir                    string
	umask                  uint32
	fds                    []descriptor
	limits                 resourceLimits
	processSignals

	cpuTime      uint64 // of all its threads, in nanoseconds
	childrenTime uint64 // of the children that it has reaped, and of theirs

	hasExeced  bool
	exited     bool
	exitSignal Signal     // what the parent is sent at the end
	stoppedBy  Signal     // 0 unless the process is stopped
	change     waitStatus // the latest change of state
	unreported bool       // wait has yet to tell of that change
}

// Launch is what execve was given.
type Launch struct{ Args, Env []string }

// Dir is the working folder, free of links.
func (p *Process) Dir() string { return p.dir }

// StoppedBy gives the signal that has stopped the process until a SIGCONT, or 0.
func (p *Process) StoppedBy() Signal { return p.stoppedBy }

// copy gives a process with the same state over mem. The two share their open files.
func (p *Process) copy(mem *memory.Space) *Process {
	twin := *p
	twin.fds, twin.sharedPending, twin.threads = slices.Clone(p.fds), slices.Clone(p.sharedPending), nil
	for _, t := range p.threads {
		twin.threads = append(twin.threads, t.copy(mem))
	}
	twin.Thread = twin.FindThread(p.TID)
	return &twin
}

func (m *Machine) process(pid int) *Process {
	if i := slices.IndexFunc(m.processes, func(p *Process) bool { return p.PID == pid }); i >= 0 {
		return m.processes[i]
	}
	return nil
}

// processOrSelf reads an argument in which 0 means the caller.
func (p *Process) processOrSelf(pid uint64) (*Process, error) {
	if int32(pid) == 0 {
		return p, nil
	}
	if other := p.m.process(int(int32(pid))); other != nil {
		return other, nil
	}
	return nil, vfs.ESRCH
}

func (p *Process) sysExitGroup(a args) (uint64, error) {
	p.exit(exitedWith(a[0]))
	return 0, errNoReturn
}

// exit ends the process, with all its threads. The run goes on until its children have ended too.
func (p *Process) exit(status waitStatus) {
	m := p.m
	stopped := m.stoppedJobs()
	p.leaveMemory()
	p.exited, p.inCall, p.stoppedBy, m.idle = true, false, 0, 0
	p.closeAll()
	if p != m.first {
		p.CPU, p.threads = p.CPU.Clone(memory.New(0)), []*Thread{p.Thread}
	} else if !m.ended {
		m.outcome.Status = status.forShell()
	}
	p.notifyParent(status)
	for _, child := range m.processes {
		if child.parent == p.PID {
			child.parent = initPID
		}
	}
	m.hangUpOrphans(stopped)
	m.removeProcesses(func(zombie *Process) bool {
		return zombie.exited && zombie != m.first && (zombie.parent == initPID || zombie == p && m.process(p.parent).leavesNoZombies())
	})
	if !slices.ContainsFunc(m.processes, func(other *Process) bool { return !other.exited }) {
		m.ended = true
	}
	m.releaseUnmapped()
}

func (m *Machine) removeProcesses(gone func(*Process) bool) {
	current := m.processes[m.turn]
	m.processes = slices.DeleteFunc(slices.Clone(m.processes), gone)
	m.turn = max(slices.Index(m.processes, current), 0)
}

func (p *Process) sysGetpid(args) (uint64, error)  { return uint64(p.PID), nil }
func (p *Process) sysGetppid(args) (uint64, error) { return uint64(p.parent), nil }
func (p *Process) sysGetpgrp(args) (uint64, error) { return uint64(p.group), nil }

func (p *Process) sysGetpgid(a args) (uint64, error) {
	target, err := p.processOrSelf(a[0])
	if err != nil {
		return 0, err
	}
	return uint64(target.group), nil
}

func (p *Process) sysGetsid(a args) (uint64, error) {
	target, err := p.processOrSelf(a[0])
	if err != nil {
		return 0, err
	}
	return uint64(target.session), nil
}

// sysSetpgid puts the caller or its child in a process group, as a shell does with each job.
func (p *Process) sysSetpgid(a args) (uint64, error) {
	target, err := p.processOrSelf(a[0])
	group := int(int32(a[1]))
	isMember := func(other *Process) bool { return other.group == group && other.session == p.session }
	switch {
	case group < 0:
		return 0, vfs.EINVAL
	case err != nil || target != p && target.parent != p.PID:
		return 0, vfs.ESRCH
	case target.session != p.session || target.session == target.PID:
		return 0, vfs.EPERM
	case target != p && target.hasExeced:
		return 0, vfs.EACCES
	case group == 0 || group == target.PID:
		group = target.PID
	case !slices.ContainsFunc(p.m.processes, isMember):
		return 0, vfs.EPERM
	}
	target.group = group
	return 0, nil
}

func (p *Process) sysSetsid(args) (uint64, error) {
	if slices.ContainsFunc(p.m.processes, func(other *Process) bool { return other.group == p.PID }) {
		return 0, vfs.EPERM
	}
	p.group, p.session = p.PID, p.PID
	return uint64(p.PID), nil
}
