package machine

import (
	"slices"

	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
)

// This file enters and leaves signal handlers. A handler's frame is laid out exactly as on Linux, because
// pthread_cancel and backtrace unwind the stack through it.

// frame is the state that a signal interrupted. Linux saves all of it on the user's stack. The machine
// puts only the general registers and the mask there, for the handler to read and change.
type frame struct {
	sp, registers, mask uint64 // addresses
	cpu                 *x86.CPU
}

// frameSize leaves room for the C library's ucontext_t, which is larger than the kernel's.
const frameSize = 1024

func (f frame) overlaps(other frame) bool { return max(f.sp, other.sp)-min(f.sp, other.sp) < frameSize }

// altStack is the stack that sigaltstack has set aside for handlers. Its size is 0 if there is none.
type altStack struct{ start, size uint64 }

func (s altStack) holds(sp uint64) bool { return sp-s.start-1 < s.size }

func (p *Process) switchesStack(a action) bool {
	return a.flags&saOnStack != 0 && p.altStack.size != 0 && !p.altStack.holds(p.CPU.Reg(x86.RSP))
}

// sigcontext describes the kernel's structure of that name, in words.
type sigcontext struct {
	order                  []x86.Reg // of the general registers
	first, pc, flags, size int
}

func (p *Process) sigcontext() sigcontext {
	if p.is32() {
		return sigcontext{[]x86.Reg{x86.RDI, x86.RSI, x86.RBP, x86.RSP, x86.RBX, x86.RDX, x86.RCX, x86.RAX}, 4, 14, 16, 22}
	}
	return sigcontext{[]x86.Reg{x86.R8, x86.R9, x86.R10, x86.R11, x86.R12, x86.R13, x86.R14, x86.R15,
		x86.RDI, x86.RSI, x86.RBP, x86.RBX, x86.RDX, x86.RAX, x86.RCX, x86.RSP}, 0, 16, 17, 32}
}

func (p *Process) savedRegisters() []byte {
	layout := p.sigcontext()
	saved := make([]uint64, layout.size)
	for i, r := range layout.order {
		saved[layout.first+i] = p.CPU.Reg(r)
	}
	saved[layout.pc], saved[layout.flags] = p.CPU.RIP, p.CPU.Flags()
	return p.words(saved...)
}

// buildFrame gives the bytes that a handler finds at its stack pointer, and the addresses of its second and third arguments.
func (p *Process) buildFrame(a action, info siginfo, blocked uint64) (f frame, data []byte, infoAt, contextAt uint64) {
	const redZone = 128
	word, top := p.WordSize(), p.CPU.Reg(x86.RSP)-redZone
	if p.switchesStack(a) {
		top = p.altStack.start + p.altStack.size
	}
	f = frame{sp: (top-frameSize)&^15 - word, cpu: p.CPU.Clone(nil)}
	registers := append(p.savedRegisters(), integers(8, blocked)...)
	contextHead := append(p.words(0, 0), p.describeAltStack()...)
	var before, after []byte
	switch {
	case !p.is32():
		contextAt = f.sp + word
		infoAt = contextAt + uint64(len(contextHead)+len(registers))
		before, after = append(p.words(a.restorer), contextHead...), p.encode(info)
	case a.flags&saSiginfo != 0:
		infoAt = f.sp + 4*word
		contextAt = infoAt + siginfoSize
		before = slices.Concat(p.words(a.restorer, uint64(info.signal), infoAt, contextAt), p.encode(info), contextHead)
	default:
		before = p.words(a.restorer, uint64(info.signal))
	}
	f.registers = f.sp + uint64(len(before))
	f.mask = f.registers + uint64(len(registers)) - 8
	return f, slices.Concat(before, registers, after), infoAt, contextAt
}

// enterHandler makes the current thread call a handler, which returns into the C library's sigreturn.
func (p *Process) enterHandler(info siginfo) {
	s, cpu, blocked := info.signal, p.CPU, p.blocked
	a := p.actions[s]
	if p.suspended {
		blocked, p.suspended = p.oldBlocked, false
	}
	f, data, infoAt, contextAt := p.buildFrame(a, info, blocked)
	if p.write(f.sp, data) != nil {
		p.die(Crash{Signal: SIGSEGV})
		return
	}
	// A frame that this one overwrites was abandoned by longjmp. Any other may still return, in any order, since
	// a handler can change stacks with swapcontext.
	p.frames = append(slices.DeleteFunc(p.frames, f.overlaps), f)
	p.blocked |= a.mask
	if a.flags&saNoDefer == 0 {
		p.blocked |= s.bit()
	}
	if a.flags&saResetHand != 0 {
		p.actions[s].handler = defaultAction
	}
	cpu.RIP = a.handler
	cpu.SetReg(x86.RSP, f.sp)
	cpu.SetReg(x86.RDI, uint64(s))
	cpu.SetReg(x86.RSI, infoAt)
	cpu.SetReg(x86.RDX, contextAt)
	cpu.SetFlags(cpu.Flags() &^ x86.DF)
	cpu.ResetFloat()
}

func (p *Process) sysSigreturn(args) (uint64, error) {
	sp := p.CPU.Reg(x86.RSP)
	i := slices.IndexFunc(p.frames, func(f frame) bool { return sp-f.sp <= 8 })
	if i < 0 {
		p.die(Crash{Signal: SIGSEGV})
		return 0, errNoReturn
	}
	f, layout := p.frames[i], p.sigcontext()
	saved, err := p.readWords(f.registers, uint64(layout.size))
	mask, maskErr := p.readSignalSet(f.mask)
	if err != nil || maskErr != nil {
		return 0, vfs.EFAULT
	}
	cpu := f.cpu.Clone(p.CPU.Mem)
	for i, r := range layout.order {
		cpu.SetReg(r, saved[layout.first+i])
	}
	cpu.RIP, cpu.Retired, cpu.Breakpoints, cpu.Traced = saved[layout.pc], p.CPU.Retired, p.CPU.Breakpoints, p.CPU.Traced
	p.CPU, p.blocked, p.frames = cpu, mask, slices.Delete(p.frames, i, i+1)
	return 0, errNoReturn
}

// These are the flags of a stack_t.
const stackInUse, stackDisabled = 1, 2

// describeAltStack gives a stack_t.
func (p *Process) describeAltStack() []byte {
	var flags uint64
	if p.altStack.size == 0 {
		flags = stackDisabled
	} else if p.altStack.holds(p.CPU.Reg(x86.RSP)) {
		flags = stackInUse
	}
	return p.words(p.altStack.start, flags, p.altStack.size)
}

func (p *Process) sysSigaltstack(a args) (uint64, error) {
	const smallest = 2048
	old := p.describeAltStack()
	if a[0] != 0 {
		fields, err := p.readWords(a[0], 3)
		switch flags := uint32(fields[1]); {
		case err != nil:
			return 0, err
		case p.altStack.holds(p.CPU.Reg(x86.RSP)):
			return 0, vfs.EPERM
		case flags > stackDisabled:
			return 0, vfs.EINVAL
		case flags == stackDisabled:
			p.altStack = altStack{}
		case fields[2] < smallest:
			return 0, vfs.ENOMEM
		default:
			p.altStack = altStack{fields[0], fields[2]}
		}
	}
	return 0, p.writeIfAsked(a[1], old)
}
