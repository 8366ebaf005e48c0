package translate

import (
	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/accelerate"
	"glasslink/internal/machine/x86"
)

// This file translates the flow of control. WebAssembly has no goto, so a function has this shape:
//
//	loop
//	  block block block
//	    br_table entry
//	  end   the code at label 0
//	  end   the code at label 1
//	  end   the code at label 2
//	end
//
// A branch forwards leaves a block. A branch backwards sets entry, and repeats the loop.

// Fuel is the count of instructions that may still run. It is taken only where control leaves a straight line, for
// all the instructions since the last such place: until then it is owed.

// These are a function's parameters and locals.
const (
	entry     = iota // the label to go to
	depth            // how many more calls may nest
	next             // an address of code
	place            // an address of data
	left             // the operands and the result that the pending flags come from
	right            //
	result           //
	temporary        // for use within one instruction
)

type function struct {
	*program
	code
	number       uint32
	labels       []*label
	instructions []*x86.Instruction

	// These fields describe the place that is being translated.
	in      *x86.Instruction
	label   uint32 // the latest
	nesting uint32 // the ifs that are open
	owed    uint64 // instructions whose fuel has not been taken yet
	located bool   // place holds the address of the memory operand
	pending pendingFlags
}

func directTarget(in *x86.Instruction) (target uint64, ok bool) {
	if !in.TransfersControl() || in.Op == x86asm.RET || in.Op == x86asm.INT || len(in.Args) == 0 || in.Args[0].Kind != x86.Immediate {
		return 0, false
	}
	return in.Args[0].Value, true
}

func goesOn(in *x86.Instruction) bool { return in.Op != x86asm.JMP && in.Op != x86asm.RET }

func fallsInto(in *x86.Instruction, pc uint64) bool { return in.Next == pc && goesOn(in) }

// markCalled marks the labels that this function reaches by a WebAssembly call.
func (f *function) markCalled() {
	for _, in := range f.instructions {
		target, _ := directTarget(in)
		if l := f.labelAt[target]; l != nil && (l.function != f || in.Op == x86asm.CALL) {
			l.called = true
		}
	}
}

func (f *function) translate() []byte {
	f.with(loop, void)
	count := uint32(len(f.labels))
	for range count {
		f.with(block, void)
	}
	if count > 1 {
		f.local(entry, i32Eqz) // the commonest case needs no table
		f.with(brIf, 0)
		f.local(entry)
		f.with(brTable, count-1)
		for n := range count {
			f.immediate(n)
		}
	}
	for i, in := range f.instructions {
		if l := f.labelAt[in.PC]; l != nil {
			f.begin(l)
		}
		f.instruction(in)
		if !goesOn(in) {
			continue
		}
		if i+1 == len(f.instructions) || f.instructions[i+1].PC != in.Next {
			f.jump(in.Next)
		} else if f.labelAt[in.Next] != nil {
			f.settle(in.Next)
		}
	}
	f.op(end, unreachable)
	return f.body(i32, i32, i64, i64, i64, i64)
}

func (f *function) begin(l *label) {
	f.op(end)
	f.label, f.owed, f.pending = l.number, 0, pendingFlags{}
	if l.called {
		f.i32(l.pc)
		f.isExhausted(depth)
		f.returnIf()
	}
}

// toLoop is the depth of a branch that repeats the loop. One more leaves the function.
func (f *function) toLoop() uint32 { return uint32(len(f.labels)) - 1 - f.label + f.nesting }

// returnIf takes an address and a condition.
func (f *function) returnIf() {
	f.with(brIf, f.toLoop()+1)
	f.op(drop)
}

// when writes code that runs if the condition on the stack holds. The code that follows is translated as if it had not.
func (f *function) when(leave func()) {
	owed, pending := f.owed, f.pending
	f.with(ifThen, void)
	f.nesting++
	leave()
	f.nesting--
	f.op(end)
	f.owed, f.pending = owed, pending
}

func (f *function) pay() {
	if f.owed > 0 {
		f.global(fuel)
		f.i32(f.owed, i32Sub)
		f.with(globalSet, fuel)
	}
	f.owed = 0
}

// settle brings the globals up to date, as far as the code at pc can tell.
func (f *function) settle(pc uint64) {
	f.storeFlags(f.liveAt(pc))
	f.pay()
}

// interpretIf leaves the current instruction to the interpreter, if the condition on the stack holds.
func (f *function) interpretIf() {
	f.when(func() {
		f.owed--
		f.settle(f.in.PC)
		f.i32(f.in.PC|accelerate.MustInterpret, ret)
	})
}

func (f *function) jump(pc uint64) {
	f.settle(pc)
	switch l := f.labelAt[pc]; {
	case l == nil:
		f.i32(pc, ret)
	case l.function != f:
		f.callLabel(l)
		f.op(ret)
	case l.number > f.label:
		f.with(br, l.number-f.label-1+f.nesting)
	default:
		f.i32(uint64(l.number))
		f.with(localSet, entry)
		f.repeatWhileFuelled()
		f.i32(pc, ret)
	}
}

func (f *function) repeatWhileFuelled() {
	f.i32(0)
	f.global(fuel, i32LeS)
	f.with(brIf, f.toLoop())
}

func (f *function) deeper() {
	f.local(depth)
	f.i32(1, i32Sub)
}

func (f *function) callLabel(l *label) {
	f.i32(uint64(l.number))
	f.deeper()
	f.with(call, l.function.number)
}

func (f *function) callNext() {
	f.local(next)
	f.deeper()
	f.with(call, goHelper)
}

func (f *function) loadNext() {
	f.get(0)
	f.op(wrap)
	f.with(localSet, next)
}

func (f *function) jumpInstruction() bool {
	if target, ok := directTarget(f.in); ok {
		f.jump(target)
		return true
	}
	f.loadNext()
	f.pay()
	if !isTailCall(f.in) {
		// This may be a switch. If its case is in this function, and reads no flag, a branch is enough.
		f.local(next)
		f.with(call, findHelper)
		f.i32(uint64(f.number)<<labelBits, i32Xor)
		f.with(localTee, entry)
		f.i32(1<<labelBits, i32LtU)
		f.when(f.repeatWhileFuelled)
		f.storeFlags(keptFlags)
	}
	f.callNext()
	f.op(ret)
	return true
}

// isTailCall recognises a jump through one slot, as in a PLT.
func isTailCall(in *x86.Instruction) bool {
	slot := in.Args[0]
	return slot.Kind == x86.InMemory && slot.Reg == x86.NoReg && slot.Index == x86.NoReg
}

func (f *function) callInstruction() bool {
	target, direct := directTarget(f.in)
	if !direct {
		f.loadNext()
	}
	f.push(func() { f.i64(f.in.Next) })
	f.pay()
	f.pending = pendingFlags{}
	switch l := f.labelAt[target]; {
	case !direct:
		f.callNext()
	case l != nil:
		f.callLabel(l)
	default:
		f.i32(target, ret)
		return true
	}
	f.with(localTee, next)
	f.local(next)
	f.i32(f.in.Next, i32Ne)
	f.returnIf()
	return true
}

func (f *function) returnInstruction() bool {
	f.pay()
	f.pop()
	f.op(wrap, ret)
	return len(f.in.Args) == 0
}
