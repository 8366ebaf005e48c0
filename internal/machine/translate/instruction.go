package translate

import (
	"slices"

	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/x86"
)

// instruction translates one instruction. It reports false, and what it has written is then worthless, for an
// instruction that is too rare to be worth it, or one that sets a live flag which is not computed here.
func (f *function) instruction(in *x86.Instruction) bool {
	f.in, f.located = in, false
	f.owed++
	if in.Op == x86asm.NOP || in.Op == x86asm.PREFETCHT0 || in.Op == x86asm.PREFETCHNTA {
		return true
	}
	if in.NarrowAddress && in.Op != x86asm.CALL || slices.ContainsFunc(in.Args, isUnusual) {
		return false
	}
	set, always := flagsSet(in)
	if set == 0 {
		return f.plain()
	}
	live := f.liveAt(in.Next)
	if !always {
		return live&set == 0 && f.arithmetic(false) != nil
	}
	f.storeFlags(live &^ set) // these outlast the instruction, and the locals that they come from do not
	after := f.arithmetic(live&set != 0)
	if after == nil || live&set&^after.computed() != 0 {
		return false
	}
	f.pending = *after
	return true
}

func isUnusual(arg x86.Operand) bool {
	if arg.Kind == x86.InMemory {
		return arg.Segment == x86.GSBase
	}
	return arg.Kind != x86.InRegister && arg.Kind != x86.InHighByte && arg.Kind != x86.Immediate && arg.Kind != x86.InXMM
}

// plain translates an instruction that sets no flag.
func (f *function) plain() bool {
	switch in := f.in; {
	case in.IsConditionalJump():
		f.condition()
		f.when(func() { f.jump(in.Args[0].Value) })
		return true
	case in.IsConditionalSet():
		f.set(0, func() {
			f.condition()
			f.op(extendU)
		})
		return true
	case in.IsConditionalMove():
		f.set(0, func() {
			f.get(1)
			f.get(0)
			f.condition()
			f.op(choose)
		})
		return true
	}
	args := f.in.Args
	switch op := f.in.Op; op {
	case x86asm.JMP:
		return f.jumpInstruction()
	case x86asm.CALL:
		return (!f.in.NarrowAddress || args[0].Kind == x86.Immediate) && f.callInstruction()
	case x86asm.RET:
		return f.returnInstruction()
	case x86asm.MOV, x86asm.MOVZX:
		if args[1].Kind == x86.Immediate {
			f.setExtended(f.constant(args[1].Value & mask(args[0].Size)))
		} else {
			f.setExtended(f.unsigned(args[1]))
		}
	case x86asm.MOVSX, x86asm.MOVSXD:
		f.set(0, f.signed(args[1]))
	case x86asm.LEA:
		f.set(0, f.effectiveAddress(args[1]))
	case x86asm.XCHG:
		f.locate()
		f.setBoth(f.hold(temporary, f.operand(1)), f.operand(0))
		return args[1].Kind != x86.InMemory
	case x86asm.NOT:
		f.locate()
		f.set(0, f.apply(i64Xor, f.operand(0), f.constant(^uint64(0))))
	case x86asm.BSWAP:
		f.swapBytes()
	case x86asm.CWDE:
		f.write(register(x86.RAX, 4), f.signed(register(x86.RAX, 2)))
	case x86asm.CDQE:
		f.write(register(x86.RAX, 8), f.signed(register(x86.RAX, 4)))
	case x86asm.CDQ:
		f.write(register(x86.RDX, 4), f.signOf(register(x86.RAX, 4)))
	case x86asm.CQO:
		f.write(register(x86.RDX, 8), f.signOf(register(x86.RAX, 8)))
	case x86asm.PUSH:
		f.push(f.operand(0))
		return !f.in.NarrowStack
	case x86asm.POP:
		f.set(0, f.pop)
		return !f.in.NarrowStack && args[0].Kind == x86.InRegister
	case x86asm.LEAVE:
		f.write(register(x86.RSP, 8), f.valueOf(register(x86.RBP, 8)))
		f.write(register(x86.RBP, 8), f.pop)
		return !f.in.NarrowStack
	case x86asm.DIV, x86asm.IDIV:
		return f.divide()
	case x86asm.MOVSB, x86asm.STOSB:
		return f.repeat(1)
	case x86asm.MOVSD, x86asm.STOSD:
		return f.repeat(4)
	case x86asm.MOVSQ, x86asm.STOSQ:
		return f.repeat(8)
	default:
		return f.vectorInstruction()
	}
	return true
}

func (f *function) signOf(arg x86.Operand) value {
	return f.apply(i64ShrS, f.signed(arg), f.constant(63))
}

func (f *function) effectiveAddress(arg x86.Operand) value {
	sum := f.constant(arg.Value)
	if arg.Reg != x86.NoReg {
		sum = f.apply(i64Add, f.valueOf(register(arg.Reg, 8)), sum)
	}
	if arg.Index != x86.NoReg {
		sum = f.apply(i64Add, sum, f.apply(i64Shl, f.valueOf(register(arg.Index, 8)), f.constant(uint64(arg.Scale))))
	}
	return sum
}

// setBoth writes the second operand and then the first, whose address must have been located.
func (f *function) setBoth(first, second value) {
	f.set(1, second)
	f.set(0, first)
}

func (f *function) swapBytes() {
	size := uint64(f.in.Args[0].Size)
	swapped := f.constant(0)
	for i := range size {
		part := f.apply(i64And, f.apply(i64ShrU, f.operand(0), f.constant(8*i)), f.constant(0xff))
		swapped = f.apply(i64Or, swapped, f.apply(i64Shl, part, f.constant(8*(size-1-i))))
	}
	f.set(0, swapped)
}

// repeat translates rep movs and rep stos, where they do what memmove and memset would.
func (f *function) repeat(size uint64) bool {
	if f.in.Repeat == 0 || f.in.Args[1].Kind == x86.InMemory && f.in.Args[1].Segment != x86.NoReg {
		return false
	}
	to, from, filler := pointedToBy(x86.RDI), pointedToBy(x86.RSI), register(x86.RAX, uint8(size))
	length := f.hold(temporary, f.apply(i64Mul, f.valueOf(register(x86.RCX, 8)), f.constant(size)))
	copies := f.in.Args[1].Kind == x86.InMemory
	if copies {
		f.apply(i64LtU, f.apply(i64Sub, f.valueOf(register(x86.RDI, 8)), f.valueOf(register(x86.RSI, 8))), length)()
	} else {
		f.apply(i64Ne, f.unsigned(filler), f.apply(i64Mul, f.unsigned(register(x86.RAX, 1)), f.constant(mask(filler.Size)/0xff)))()
	}
	f.apply(i64LtU, f.constant(1<<28), f.valueOf(register(x86.RCX, 8)))()
	f.op(i32Or)
	f.interpretIf()

	length()
	f.op(i64Eqz, i32Eqz) // with nothing to do, the pointers may be null
	f.with(ifThen, void)
	f.address(to)
	if copies {
		f.address(from)
		f.local(temporary, wrap)
		f.with(memoryCopy, 0, 0)
		f.addTo(x86.RSI, length)
	} else {
		f.global(uint32(x86.RAX), wrap)
		f.local(temporary, wrap)
		f.with(memoryFill, 0)
	}
	f.op(end)
	f.addTo(x86.RDI, length)
	f.write(register(x86.RCX, 8), f.constant(0))
	return true
}
