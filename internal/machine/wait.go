package machine

import (
	"cmp"

	"glasslink/internal/machine/vfs"
)

// This file tells a parent what has become of its children, by SIGCHLD and by the calls that wait.

// waitStatus is a change of a process's state, encoded as wait(2) gives it.
type waitStatus uint32

const continued waitStatus = 0xffff

func exitedWith(code uint64) waitStatus { return waitStatus(code&0xff) << 8 }
func killedBy(s Signal) waitStatus      { return waitStatus(s) }
func stoppedWith(s Signal) waitStatus   { return waitStatus(s)<<8 | 0x7f }

// These are the values of si_code for SIGCHLD.
const childExited, childKilled, childStopped, childContinued = 1, 2, 5, 6

// decode gives the kind of change, and the exit code or the signal.
func (w waitStatus) decode() (code int32, value uint64) {
	switch {
	case w == continued:
		return childContinued, uint64(SIGCONT)
	case w&0x7f == 0x7f:
		return childStopped, uint64(w >> 8)
	case w&0x7f != 0:
		return childKilled, uint64(w)
	}
	return childExited, uint64(w >> 8)
}

func (w waitStatus) forShell() int {
	code, value := w.decode()
	if code == childKilled {
		value += 128
	}
	return int(value)
}

// changeInfo describes the process's latest change to its parent.
func (p *Process) changeInfo(s Signal) siginfo {
	code, value := p.change.decode()
	return siginfo{signal: s, code: code, pid: p.PID, value: value}
}

func (p *Process) notifyParent(change waitStatus) {
	p.change, p.unreported, p.m.idle = change, true, 0
	parent, s := p.m.process(p.parent), SIGCHLD
	if p.exited {
		s = p.exitSignal
	}
	if parent == nil || s == 0 {
		return
	}
	if a := parent.actions[s]; a.handler != ignoreSignal && (p.exited || a.flags&saNoChildStop == 0) {
		info := p.changeInfo(s)
		info.ticks = p.cpuTime / tick
		parent.send(nil, info)
	}
}

func (p *Process) leavesNoZombies() bool {
	a := p.actions[SIGCHLD]
	return a.handler == ignoreSignal || a.flags&saNoChildWait != 0
}

// These are the options of waitid(2).
const (
	waitNoHang    = 1
	waitStopped   = 2 // also called WUNTRACED
	waitExited    = 4
	waitContinued = 8
	waitNoReap    = 0x1000000
	waitNoThread  = 0x20000000
	waitAll       = 0x40000000
	waitClones    = 0x80000000 // the children whose end is announced by some signal other than SIGCHLD

	commonWaitOptions = waitNoHang | waitStopped | waitContinued | waitNoThread | waitAll | waitClones
)

// waitFor gives a chosen child that has a change to report. With waitNoHang, that may be nil.
func (p *Process) waitFor(chosen func(*Process) bool, options uint32) (*Process, error) {
	wanted := [...]uint32{childExited: waitExited, childKilled: waitExited, childStopped: waitStopped, childContinued: waitContinued}
	err := error(vfs.ECHILD)
	for _, child := range p.m.processes {
		rightKind := options&waitAll != 0 || (child.exitSignal != SIGCHLD) == (options&waitClones != 0)
		if child.parent != p.PID || !chosen(child) || !rightKind {
			continue
		}
		if code, _ := child.change.decode(); child.unreported && options&wanted[code] != 0 {
			if options&waitNoReap == 0 {
				p.reap(child)
			}
			return child, nil
		}
		if !child.exited {
			err = errBlocked
		}
	}
	if err == errBlocked && options&waitNoHang != 0 {
		return nil, nil
	}
	return nil, err
}

func (p *Process) reap(child *Process) {
	child.unreported = false
	if child.exited {
		p.childrenTime += child.cpuTime + child.childrenTime
		p.m.removeProcesses(func(other *Process) bool { return other == child })
	}
}

// chosenBy reads the first argument of waitpid or kill: a process, -1 for any, 0 for the caller's group, or a
// group's negated ID.
func (p *Process) chosenBy(pid int) func(*Process) bool {
	return func(other *Process) bool {
		return pid == other.PID || pid == -1 || pid == 0 && other.group == p.group || pid == -other.group
	}
}

func (p *Process) sysWait4(a args) (uint64, error) {
	options := uint32(a[2])
	if options&^commonWaitOptions != 0 {
		return 0, vfs.EINVAL
	}
	child, err := p.waitFor(p.chosenBy(int(int32(a[0]))), options|waitExited)
	if child == nil {
		return 0, err
	}
	if err := p.writeIfAsked(a[1], integers(4, uint64(child.change))); err != nil {
		return 0, err
	}
	return uint64(child.PID), p.writeIfAsked(a[3], p.usage(child.cpuTime+child.childrenTime))
}

func (p *Process) sysWaitpid(a args) (uint64, error) { return p.sysWait4(args{a[0], a[1], a[2]}) }

func (p *Process) sysWaitid(a args) (uint64, error) {
	const anyChild, byPID, byGroup = 0, 1, 2
	kind, id, options := uint32(a[0]), int(int32(a[1])), uint32(a[3])
	var chosen func(*Process) bool
	switch {
	case options&^(commonWaitOptions|waitExited|waitNoReap) != 0 || options&(waitExited|waitStopped|waitContinued) == 0:
		return 0, vfs.EINVAL
	case kind == anyChild:
		chosen = p.chosenBy(-1)
	case kind == byPID && id > 0:
		chosen = p.chosenBy(id)
	case kind == byGroup && id >= 0:
		chosen = func(child *Process) bool { return child.group == cmp.Or(id, p.group) }
	default:
		return 0, vfs.EINVAL
	}
	child, err := p.waitFor(chosen, options)
	if err != nil {
		return 0, err
	}
	if child == nil {
		return 0, p.writeIfAsked(a[2], make([]byte, siginfoSize))
	}
	if err := p.writeIfAsked(a[2], p.encode(child.changeInfo(SIGCHLD))); err != nil {
		return 0, err
	}
	return 0, p.writeIfAsked(a[4], p.usage(child.cpuTime+child.childrenTime))
}
