package machine

import (
	"math/bits"
	"slices"

	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
)

// Signal is a Linux signal's number.
type Signal uint8

// These are the signals that the machine itself sends or treats specially.
const (
	SIGINT  Signal = 2
	SIGILL  Signal = 4
	SIGTRAP Signal = 5
	SIGABRT Signal = 6
	SIGBUS  Signal = 7
	SIGFPE  Signal = 8
	SIGKILL Signal = 9
	SIGSEGV Signal = 11
	SIGPIPE Signal = 13
	SIGALRM Signal = 14
	SIGCHLD Signal = 17
	SIGSTOP Signal = 19

	lastSignal Signal = 64
)

func (s Signal) bit() uint64 { return 1 << (s - 1) }

// unstoppable holds the signals that no program can catch or block.
const unstoppable = 1<<(SIGKILL-1) | 1<<(SIGSTOP-1)

// ignoredByDefault reports whether the signal's default action leaves the process running. The machine has
// no job control, so it also ignores the signals that stop and continue a process.
func (s Signal) ignoredByDefault() bool { return SIGCHLD <= s && s <= 23 || s == 28 }

// These are the special handlers, and the flags of sigaction(2).
const (
	defaultAction, ignoreSignal = 0, 1

	saRestart   = 0x10000000
	saNoDefer   = 0x40000000
	saResetHand = 0x80000000
)

type action struct{ handler, flags, restorer, mask uint64 }

// frame is the state that a signal interrupted. Linux saves all of it on the user's stack. The machine
// puts only the general registers there, for the handler to read and change.
type frame struct {
	sp, context uint64
	cpu         *x86.CPU
	blocked     uint64
}

type signals struct {
	actions          [lastSignal + 1]action
	pending, blocked uint64
	frames           []frame
	alarm            uint64 // when SIGALRM is due, or 0
	suspended        bool   // in sigsuspend, which has put aside oldBlocked
	oldBlocked       uint64
}

func (p *Process) resetHandlers() {
	for i, a := range p.actions {
		if a.handler != ignoreSignal {
			p.actions[i] = action{}
		}
	}
	p.frames = nil
}

func (p *Process) send(s Signal) { p.pending |= s.bit() }

// takeSignals acts on the pending signals that are not blocked.
func (p *Process) takeSignals() {
	if p.alarm != 0 && p.alarm <= p.m.now() {
		p.alarm = 0
		p.send(SIGALRM)
	}
	for !p.exited && p.vforkChild == 0 {
		ready := p.pending &^ (p.blocked &^ unstoppable)
		if ready == 0 {
			return
		}
		s := Signal(bits.TrailingZeros64(ready) + 1)
		p.pending &^= s.bit()
		switch a := p.actions[s]; {
		case a.handler == ignoreSignal || a.handler == defaultAction && s.ignoredByDefault():
		case a.handler == defaultAction:
			p.die(Crash{Signal: s})
		default:
			p.interruptCall(a)
			p.enterHandler(s, 0, 0)
		}
	}
}

// interruptCall ends a system call that is waiting, or sets it to begin again after the handler.
func (p *Process) interruptCall(a action) {
	if !p.inCall {
		return
	}
	call, arguments := p.currentCall()
	switch {
	case p.wake != 0:
		p.reportSleepLeft(call.name, arguments)
		fallthrough
	case p.waited && (a.flags&saRestart == 0 || p.suspended || call.name == "pause"):
		p.finishCall(0, vfs.EINTR)
	default:
		p.inCall, p.CPU.RIP = false, p.call.PC
	}
}

// fault turns what the processor could not do into a signal.
func (p *Process) fault(stop x86.Stop) {
	crash, code := Crash{Signal: SIGSEGV, Stop: stop}, uint64(1)
	switch stop.Reason {
	case x86.PageFault:
		if p.growStack(stop.Fault) {
			return
		}
		switch stop.Fault.Cause {
		case memory.OverLimit:
			p.m.exceed(MemoryLimit, p.m.config.Limits.Memory)
			return
		case memory.PastFileEnd:
			crash.Signal, code = SIGBUS, 2
		case memory.Forbidden:
			code = 2
		}
		sp := p.CPU.Reg(x86.RSP)
		crash.StackOverflow = sp < p.StackTop-p.stackLimit+memory.PageSize && stop.Addr < p.StackTop-p.stackLimit && stop.Addr+memory.PageSize >= sp
		if argc, err := p.readWords(p.InitialSP, 1); err == nil {
			crash.NoCaller = sp == p.InitialSP+p.WordSize() && stop.PC == argc[0]
		}
	case x86.Trap:
		crash.Signal = SIGTRAP
	case x86.DivideError, x86.FloatError:
		crash.Signal = SIGFPE
	case x86.Invalid, x86.Unsupported:
		crash.Signal = SIGILL
	}
	// An unsupported instruction is a defect of the machine, so no signal handler may hide it.
	if p.actions[crash.Signal].handler <= ignoreSignal || p.blocked&crash.Signal.bit() != 0 || crash.StackOverflow || stop.Reason == x86.Unsupported {
		p.die(crash)
		return
	}
	p.enterHandler(crash.Signal, code, stop.Addr)
}

func (p *Process) die(crash Crash) {
	if p == p.m.first || crash.Stop.Reason == x86.Unsupported {
		crash.Process = p.copy(p.CPU.Mem)
		p.m.outcome.Crash = &crash
	}
	p.exit(uint32(crash.Signal))
}

// savedRegisters describes a ucontext_t: the order of its general registers, and the offsets in words of
// the first of them and of the instruction pointer.
func (p *Process) savedRegisters() (order []x86.Reg, first, pc int) {
	if p.is32() {
		return []x86.Reg{x86.RDI, x86.RSI, x86.RBP, x86.RSP, x86.RBX, x86.RDX, x86.RCX, x86.RAX}, 9, 19
	}
	return []x86.Reg{x86.R8, x86.R9, x86.R10, x86.R11, x86.R12, x86.R13, x86.R14, x86.R15,
		x86.RDI, x86.RSI, x86.RBP, x86.RBX, x86.RDX, x86.RAX, x86.RCX, x86.RSP}, 5, 21
}

// enterHandler makes the program call a handler, which returns into the C library's sigreturn.
func (p *Process) enterHandler(s Signal, code, addr uint64) {
	const redZone, infoSize, contextWords = 128, 128, 128
	a, cpu, word := p.actions[s], p.CPU, p.WordSize()
	saved := make([]uint64, contextWords)
	order, first, pc := p.savedRegisters()
	for i, r := range order {
		saved[first+i] = cpu.Reg(r)
	}
	saved[pc] = cpu.RIP

	context := (cpu.Reg(x86.RSP) - redZone - contextWords*word) &^ 15
	info := context - infoSize
	sp := info - 16 - word
	details := integers(4, uint64(s), 0, code, 0)[:8+word]
	call := p.words(a.restorer, uint64(s), info, context)[:16]
	if p.write(sp, call) != nil || p.write(info, slices.Concat(details, p.words(addr), make([]byte, infoSize))[:infoSize]) != nil ||
		p.write(context, p.words(saved...)) != nil {
		p.die(Crash{Signal: SIGSEGV})
		return
	}

	f := frame{sp, context, cpu.Clone(nil), p.blocked}
	if p.suspended {
		f.blocked, p.suspended = p.oldBlocked, false
	}
	// Frames below this one on the stack were abandoned by longjmp, and are dropped.
	p.frames = append(slices.DeleteFunc(p.frames, func(old frame) bool { return old.sp <= sp }), f)
	p.blocked |= a.mask
	if a.flags&saNoDefer == 0 {
		p.blocked |= s.bit()
	}
	if a.flags&saResetHand != 0 {
		p.actions[s] = action{}
	}
	cpu.RIP = a.handler
	cpu.SetReg(x86.RSP, sp)
	cpu.SetReg(x86.RDI, uint64(s))
	cpu.SetReg(x86.RSI, info)
	cpu.SetReg(x86.RDX, context)
}

func (p *Process) sysSigreturn(args) (uint64, error) {
	sp := p.CPU.Reg(x86.RSP)
	i := slices.IndexFunc(p.frames, func(f frame) bool { return sp-f.sp <= 8 })
	if i < 0 {
		p.die(Crash{Signal: SIGSEGV})
		return 0, errNoReturn
	}
	f := p.frames[i]
	order, first, pc := p.savedRegisters()
	saved, err := p.readWords(f.context, uint64(pc+1))
	if err != nil {
		return 0, err
	}
	cpu := f.cpu.Clone(p.CPU.Mem)
	for i, r := range order {
		cpu.SetReg(r, saved[first+i])
	}
	cpu.RIP, cpu.Retired, cpu.Breakpoints = saved[pc], p.CPU.Retired, p.CPU.Breakpoints
	p.CPU, p.blocked, p.frames = cpu, f.blocked, p.frames[:i]
	return 0, errNoReturn
}

func (p *Process) sysSigaction(a args) (uint64, error) {
	if s := uint32(a[0]); s == 0 || s > uint32(lastSignal) || Signal(s).bit()&unstoppable != 0 && a[1] != 0 {
		return 0, vfs.EINVAL
	}
	current := &p.actions[Signal(a[0])]
	old := append(p.words(current.handler, current.flags, current.restorer), integers(8, current.mask)...)
	if a[1] != 0 {
		fields, err := p.readWords(a[1], 3)
		mask, maskErr := p.readIntegers(a[1]+3*p.WordSize(), 8, 1)
		if err != nil || maskErr != nil {
			return 0, vfs.EFAULT
		}
		*current = action{fields[0], fields[1], fields[2], mask[0]}
	}
	return 0, p.writeIfAsked(a[2], old)
}

func (p *Process) sysSigprocmask(a args) (uint64, error) {
	old := p.blocked
	if a[1] != 0 {
		set, err := p.readIntegers(a[1], 8, 1)
		if err != nil {
			return 0, err
		}
		blockUnblockSet := []uint64{old | set[0], old &^ set[0], set[0]}
		if uint32(a[0]) >= uint32(len(blockUnblockSet)) {
			return 0, vfs.EINVAL
		}
		p.blocked = blockUnblockSet[uint32(a[0])] &^ unstoppable
	}
	return 0, p.writeIfAsked(a[2], integers(8, old))
}

func (p *Process) sysSigsuspend(a args) (uint64, error) {
	if !p.suspended {
		set, err := p.readIntegers(a[0], 8, 1)
		if err != nil {
			return 0, err
		}
		p.suspended, p.oldBlocked, p.blocked, p.m.idle = true, p.blocked, set[0], -1
	}
	return 0, errBlocked
}

// sysKill treats the whole run as one process group.
func (p *Process) sysKill(a args) (uint64, error) {
	pid, err := int(int32(a[0])), error(vfs.ESRCH)
	if uint32(a[1]) > uint32(lastSignal) {
		return 0, vfs.EINVAL
	}
	for _, target := range p.m.processes {
		if target.PID == pid || pid == 0 || pid == -firstPID {
			err = nil
			if Signal(a[1]) != 0 {
				target.send(Signal(a[1]))
			}
		}
	}
	return 0, err
}

func (p *Process) sysAlarm(a args) (uint64, error) {
	var left uint64
	if p.alarm != 0 {
		left = (p.alarm - p.m.now() + second - 1) / second
	}
	p.alarm = 0
	if uint32(a[0]) != 0 {
		p.alarm = p.m.now() + uint64(uint32(a[0]))*second
	}
	return left, nil
}
