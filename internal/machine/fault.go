package machine

import (
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86"
)

// These are the values of si_code for faults.
const (
	notMapped, notPermitted = 1, 2 // SIGSEGV
	noSuchAddress           = 2    // SIGBUS
	dividedByZero           = 1    // SIGFPE
	illegalOperand          = 2    // SIGILL
)

// fault turns what the processor could not do into a signal for the current thread.
func (p *Process) fault(stop x86.Stop) {
	crash, info := Crash{Stop: stop}, siginfo{signal: SIGSEGV, code: sentByKernel}
	switch stop.Reason {
	case x86.PageFault:
		if p.growStack(stop.Fault) {
			return
		}
		info.code, info.value = notMapped, stop.Addr
		switch stop.Fault.Cause {
		case memory.OverLimit:
			p.m.exceed(MemoryLimit, p.m.config.Limits.Memory)
			return
		case memory.PastFileEnd:
			info.signal, info.code = SIGBUS, noSuchAddress
		case memory.Forbidden:
			info.code = notPermitted
		}
		crash.StackOverflow = p.overflowed(stop.Addr)
		if argc, err := p.readWords(p.InitialSP, 1); err == nil {
			crash.NoCaller = p.CPU.Reg(x86.RSP) == p.InitialSP+p.WordSize() && stop.PC == argc[0]
		}
	case x86.Trap:
		info.signal = SIGTRAP
	case x86.DivideError, x86.FloatError:
		info = siginfo{signal: SIGFPE, code: dividedByZero, value: stop.PC}
	case x86.Invalid, x86.Unsupported:
		info = siginfo{signal: SIGILL, code: illegalOperand, value: stop.PC}
	}
	crash.Signal = info.signal
	a := p.actions[info.signal]
	hasNoStack := crash.StackOverflow && !p.switchesStack(a)
	// An unsupported instruction is a defect of the machine, so no signal handler may hide it.
	if !a.catches() || p.blocked&info.signal.bit() != 0 || hasNoStack || stop.Reason == x86.Unsupported {
		p.die(crash)
		return
	}
	p.enterHandler(info)
}

// overflowed says whether a fault at addr comes of the current thread's running off the end of its stack.
func (p *Process) overflowed(addr uint64) bool {
	sp, bottom := p.CPU.Reg(x86.RSP), p.StackTop-p.StackLimit()
	if p.Stack.End != 0 {
		bottom = p.Stack.Start
	}
	return sp < bottom+memory.PageSize && addr < bottom && addr+memory.PageSize >= sp
}

func (p *Process) die(crash Crash) {
	if p == p.m.first || crash.Stop.Reason == x86.Unsupported {
		crash.Process, crash.At = p.copy(p.CPU.Mem), p.m.retired
		p.m.outcome.Crash = &crash
	}
	p.exit(killedBy(crash.Signal))
}
