package machine

import "glasslink/internal/machine/vfs"

// This file holds the system calls that send, block and wait for signals.

// readSignalSet leaves out the signals that cannot be blocked or waited for.
func (p *Process) readSignalSet(addr uint64) (uint64, error) {
	set, err := p.readIntegers(addr, 8, 1)
	return set[0] &^ uncatchable, err
}

func (p *Process) sysSigaction(a args) (uint64, error) {
	if s := uint32(a[0]); s == 0 || s > uint32(lastSignal) || Signal(s).bit()&uncatchable != 0 && a[1] != 0 {
		return 0, vfs.EINVAL
	}
	s := Signal(a[0])
	current := &p.actions[s]
	old := append(p.words(current.handler, current.flags, current.restorer), integers(8, current.mask)...)
	if a[1] != 0 {
		fields, err := p.readWords(a[1], 3)
		mask, maskErr := p.readSignalSet(a[1] + 3*p.WordSize())
		if err != nil || maskErr != nil {
			return 0, vfs.EFAULT
		}
		*current = action{fields[0], fields[1], fields[2], mask}
		if p.ignores(s) {
			p.discardPending(s.bit())
		}
	}
	return 0, p.writeIfAsked(a[2], old)
}

func (p *Process) sysSigprocmask(a args) (uint64, error) { return p.changeMask(a, 8) }

// sysOldSigprocmask knows only the first 32 signals. On i386, getcontext and swapcontext still call it.
func (p *Process) sysOldSigprocmask(a args) (uint64, error) { return p.changeMask(a, 4) }

// changeMask takes and gives sets of size bytes.
func (p *Process) changeMask(a args, size uint64) (uint64, error) {
	old := p.blocked
	if a[1] != 0 {
		given, err := p.readIntegers(a[1], size, 1)
		if err != nil {
			return 0, err
		}
		set, beyond := given[0]&^uncatchable, old>>(8*size)<<(8*size)
		blockUnblockSet := []uint64{old | set, old &^ set, set | beyond}
		if uint32(a[0]) >= uint32(len(blockUnblockSet)) {
			return 0, vfs.EINVAL
		}
		p.blocked = blockUnblockSet[uint32(a[0])]
	}
	return 0, p.writeIfAsked(a[2], integers(size, old))
}

func (p *Process) sysSigpending(a args) (uint64, error) {
	return 0, p.write(a[0], integers(8, (p.pending.set()|p.sharedPending.set())&p.blocked))
}

// sysPause is also how any call waits that SA_RESTART does not restart.
func (p *Process) sysPause(args) (uint64, error) {
	if p.interruption() != 0 {
		return 0, vfs.EINTR
	}
	return 0, errBlocked
}

func (p *Process) sysSigsuspend(a args) (uint64, error) {
	if !p.suspended {
		set, err := p.readSignalSet(a[0])
		if err != nil {
			return 0, err
		}
		p.suspended, p.oldBlocked, p.blocked = true, p.blocked, set
	}
	return p.sysPause(a)
}

func (p *Process) sysSigtimedwait(a args, timeSize uint64) (uint64, error) {
	set, err := p.readSignalSet(a[0])
	if err == nil && a[2] != 0 {
		err = p.setTimeout(a[2], timeSize, 0)
	}
	if err != nil {
		return 0, err
	}
	if info, found := p.takePending(set); found {
		return uint64(info.signal), p.writeIfAsked(a[1], p.encode(info))
	}
	if p.timedOut() {
		return 0, vfs.EAGAIN
	}
	p.awaited = set
	return p.sysPause(a)
}

// sendNumber sends the signal that a system call names. Signal 0 only asks whether the target exists.
func (p *Process) sendNumber(to *Thread, number uint64, info siginfo) error {
	info.signal = Signal(number)
	switch {
	case uint32(number) > uint32(lastSignal):
		return vfs.EINVAL
	case info.signal != 0 && !p.send(to, info):
		return vfs.EAGAIN
	}
	return nil
}

func (p *Process) sysKill(a args) (uint64, error) {
	pid, err := int(int32(a[0])), error(vfs.ESRCH)
	chosen := p.chosenBy(pid)
	for _, target := range p.m.processes {
		if chosen(target) && (pid != -1 || target != p) || target.FindThread(pid) != nil {
			err = target.sendNumber(nil, a[1], siginfo{code: sentByKill, pid: p.PID})
		}
	}
	return 0, err
}

// sendToThread finds a thread in the process pid, or with 0 in any.
func (m *Machine) sendToThread(pid, tid int32, number uint64, info siginfo) error {
	if pid < 0 || tid <= 0 {
		return vfs.EINVAL
	}
	for _, target := range m.processes {
		if t := target.FindThread(int(tid)); t != nil && (pid == 0 || target.PID == int(pid)) {
			return target.sendNumber(t, number, info)
		}
	}
	return vfs.ESRCH
}

func (p *Process) sysTkill(a args) (uint64, error) {
	return 0, p.m.sendToThread(0, int32(a[0]), a[1], siginfo{code: sentByTkill, pid: p.PID})
}

func (p *Process) sysTgkill(a args) (uint64, error) {
	if int32(a[0]) == 0 {
		return 0, vfs.EINVAL
	}
	return 0, p.m.sendToThread(int32(a[0]), int32(a[1]), a[2], siginfo{code: sentByTkill, pid: p.PID})
}

// readQueued reads the details of a signal for the thread tid. Only to itself may a thread pose as the kernel or as kill.
func (p *Process) readQueued(addr, tid uint64) (siginfo, error) {
	info, err := p.readSiginfo(addr)
	if err == nil && (info.code >= 0 || info.code == sentByTkill) && int(int32(tid)) != p.TID {
		err = vfs.EPERM
	}
	return info, err
}

func (p *Process) sysSigqueueinfo(a args) (uint64, error) {
	info, err := p.readQueued(a[2], a[0])
	if err != nil {
		return 0, err
	}
	target := p.m.process(int(int32(a[0])))
	if target == nil {
		return 0, vfs.ESRCH
	}
	return 0, target.sendNumber(nil, a[1], info)
}

func (p *Process) sysTgsigqueueinfo(a args) (uint64, error) {
	info, err := p.readQueued(a[3], a[1])
	if err != nil {
		return 0, err
	}
	return 0, p.m.sendToThread(int32(a[0]), int32(a[1]), a[2], info)
}
