package x86

import (
	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/memory"
)

const maxBlock = 64 // instructions

type runFunc = func(*CPU, *op) *op

// A compiler turns instructions into ops. It keeps its buffers from block to block.
type compiler struct {
	ops    []op
	traits []trait // of each op
	code   [192]byte
	in     instruction
}

// compile returns the ops of the block at pc, which stay valid until the next call.
// A block ends at a branch, and its instructions all start in one page.
func (k *compiler) compile(c *CPU, pc, limit uint64) []op {
	code := k.code[:min(uint64(len(k.code)), limit-pc)]
	code = code[:c.Mem.Peek(pc, code)]
	pageEnd := memory.PageUp(pc + 1)
	k.ops = k.ops[:0]
	fallsThrough := true
	k.traits = k.traits[:0]
	for in := &k.in; len(k.ops) < maxBlock && pc < pageEnd && in.decode(code, pc, c.mode); {
		k.ops = append(k.ops, op{pc: pc})
		o := &k.ops[len(k.ops)-1]
		k.traits = append(k.traits, o.specialise(in, c))
		if o.run == nil {
			general := *in
			o.run = func(c *CPU, o *op) *op { return c.generally(o, &general) }
		}
		code, pc = code[in.next-pc:], in.next
		if in.transfersControl() || in.refusal != 0 {
			fallsThrough = isConditionalJump(in.mnemonic)
			break
		}
	}
	for i := range k.ops {
		k.ops[i].left = uint8(len(k.ops) - i)
	}
	fuse(k.ops, k.traits)
	if fallsThrough && len(k.ops) > 0 {
		k.ops = append(k.ops, op{run: fastJump, pc: pc, disp: pc})
	}
	return k.ops
}

// A shape is the kinds of an instruction's first two operands.
type shape uint8

const (
	otherShape shape = iota
	toRegister       // from a register or an immediate
	fromMemory       // to a register
	toMemory         // from a register or an immediate
)

// takeOperands fills the op's fields in the way that most run functions expect.
func (o *op) takeOperands(in *instruction, c *CPU) shape {
	o.dst, o.first, o.src, o.unused = in.args[0].reg, in.args[0].reg, noReg, in.unused()
	if in.size < 4 {
		o.keep = -1
	}
	for i := range in.count {
		switch arg := &in.args[i]; arg.kind {
		case inMemory:
			o.base, o.index, o.scale, o.disp = arg.reg, arg.index, arg.scale, arg.value
			if in.addressMask != c.addressMask || arg.segment != noReg && arg.index != noReg {
				return otherShape
			}
			if arg.segment != noReg && in.mnemonic != x86asm.LEA {
				o.index, o.scale = arg.segment, 0
			}
		case inRegister, inXMM:
			if i > 0 || in.count == 1 {
				o.src = arg.reg
			}
		case immediate:
			o.imm = int32(arg.value)
		default:
			return otherShape
		}
	}
	switch {
	case in.args[0].kind == inMemory:
		return toMemory
	case in.args[1].kind == inMemory:
		return fromMemory
	}
	return toRegister
}

// specialise sets run if there is a fast form of the instruction.
func (o *op) specialise(in *instruction, c *CPU) (t trait) {
	if in.refusal != 0 {
		return t
	}
	if in.mnemonic == x86asm.NOP {
		o.run = fastNothing
		return t
	}
	form := o.takeOperands(in, c)
	switch {
	case form == otherShape:
	case in.transfersControl():
		o.run = o.chooseBranch(in, c.mode)
	default:
		o.run, t.withJump = o.chooseArithmetic(in, form)
		if o.run == nil {
			o.run = o.chooseMove(in, form)
		}
	}
	if o.run != nil {
		t.role = roleOf(in)
	}
	return t
}

func (form shape) pick(register, load, store runFunc) runFunc {
	return [...]runFunc{toRegister: register, fromMemory: load, toMemory: store}[form]
}

func bySize(size uint8, one, two, four, eight runFunc) runFunc {
	return [...]runFunc{1: one, 2: two, 4: four, 8: eight}[size]
}

func (o *op) chooseArithmetic(in *instruction, form shape) (run, withJump runFunc) {
	switch in.mnemonic {
	case x86asm.ADD:
		run = form.pick(fastAdd, fastAddLoad, fastAddStore)
	case x86asm.SUB:
		run = form.pick(fastSubtract, fastSubtractLoad, fastSubtractStore)
	case x86asm.AND:
		o.truth, run = whereBoth, form.pick(fastLogic, fastLogicLoad, fastLogicStore)
	case x86asm.OR:
		o.truth, run = whereBoth|whereOne, form.pick(fastLogic, fastLogicLoad, fastLogicStore)
	case x86asm.XOR:
		o.truth, run = whereOne, form.pick(fastLogic, fastLogicLoad, fastLogicStore)
	case x86asm.CMP:
		o.dst, run = discard, form.pick(fastSubtract, fastSubtractLoad, fastCompareMemory)
		withJump = form.pick(fastCompareJump, fastCompareLoadJump, fastCompareMemoryJump)
	case x86asm.TEST:
		o.dst, o.truth, run = discard, whereBoth, form.pick(fastLogic, fastLogicLoad, fastTestMemory)
		withJump = form.pick(fastTestJump, nil, fastTestMemoryJump)
	case x86asm.SHL:
		o.disp, run = countMask(o.unused), form.pick(fastShiftLeft, nil, nil)
	case x86asm.SHR:
		o.disp, run = countMask(o.unused), form.pick(fastShiftRight, nil, nil)
	case x86asm.SAR:
		o.disp, run = countMask(o.unused), form.pick(fastShiftRightSigned, nil, nil)
	case x86asm.NOT:
		run = form.pick(fastNot, nil, nil)
	case x86asm.IMUL:
		if in.count == 3 {
			o.first, o.src = o.src, noReg
		}
		if in.count > 1 {
			run = form.pick(fastMultiply, nil, nil)
		}
	}
	return run, withJump
}

func (o *op) chooseMove(in *instruction, form shape) runFunc {
	from := &in.args[1]
	narrow := in.size < 4
	switch mnemonic := in.mnemonic; {
	case mnemonic == x86asm.MOV && form == toMemory:
		return bySize(in.size, fastStore8, fastStore16, fastStore32, fastStore64)
	case mnemonic == x86asm.MOV && narrow:
		return form.pick(fastMoveNarrow, nil, nil)
	case mnemonic == x86asm.MOV && from.kind == immediate:
		o.disp = truncate(from.value, in.size)
		return fastConstant
	case (mnemonic == x86asm.MOV || mnemonic == x86asm.MOVZX) && !narrow:
		o.unused = unusedBits(from.size)
		return form.pick(fastMove, bySize(from.size, fastLoad8, fastLoad16, fastLoad32, fastLoad64), nil)
	case (mnemonic == x86asm.MOVSX || mnemonic == x86asm.MOVSXD) && !narrow:
		o.extend = unusedBits(from.size)
		return form.pick(fastMoveSigned, fastLoadSigned, nil)
	case mnemonic == x86asm.CDQE:
		o.dst, o.src, o.extend = RAX, RAX, 32
		return fastMoveSigned
	case mnemonic == x86asm.LEA && !narrow:
		return fastAddress
	case mnemonic == x86asm.PUSH && form == toRegister:
		return bySize(in.stackSize, nil, nil, fastPush32, fastPush64)
	case mnemonic == x86asm.POP && form == toRegister:
		return bySize(in.stackSize, nil, nil, fastPop32, fastPop64)
	case isConditionalSet(mnemonic) && !in.cond.readsParity():
		o.truth = in.cond.truth()
		return form.pick(fastSetIf, nil, nil)
	case isConditionalMove(mnemonic) && !in.cond.readsParity() && !narrow:
		o.truth = in.cond.truth()
		return form.pick(fastMoveIf, nil, nil)
	case mnemonic == x86asm.MOVAPS || mnemonic == x86asm.MOVDQA:
		o.imm = 15
		return form.pick(nil, fastLoadVector, fastStoreVector)
	case mnemonic == x86asm.MOVUPS || mnemonic == x86asm.MOVDQU:
		return form.pick(nil, fastLoadVector, fastStoreVector)
	}
	return nil
}

func (o *op) chooseBranch(in *instruction, mode Mode) runFunc {
	target := &in.args[0]
	if target.kind == immediate {
		o.disp = target.value
	}
	switch mnemonic := in.mnemonic; {
	case isConditionalJump(mnemonic) && !in.cond.readsParity():
		o.truth = in.cond.truth()
		return fastJumpIf
	case mnemonic == x86asm.JMP:
		return [...]runFunc{immediate: fastJump, inRegister: fastJumpRegister, inMemory: fastJumpMemory}[target.kind]
	case mnemonic == x86asm.CALL && target.kind != inMemory && o.src != RSP:
		o.imm = int32(in.next - in.pc)
		return bySize(uint8(mode/8), nil, nil, fastCall32, fastCall64)
	case mnemonic == x86asm.CALL && target.kind == inMemory:
		o.imm = int32(in.next - in.pc)
		return bySize(uint8(mode/8), nil, nil, nil, fastCallMemory64)
	case mnemonic == x86asm.RET && in.count == 0:
		return bySize(uint8(mode/8), nil, nil, fastReturn32, fastReturn64)
	}
	return nil
}
