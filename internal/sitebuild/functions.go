package sitebuild

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"slices"
)

// Wasm has no goto, and a goroutine must be able to leave a function and resume in its middle.
// So Go gives a function this shape, where pc numbers a place in it:
//
//	global.get SP; local.set 1
//	block                                    if it calls anything
//	  loop                                   if it jumps
//	    block block ... block                one for each place where it can be entered
//	      local.get 0; br_table ...          local 0 is the pc to go to
//	    end
//	      i32.const PC; local.set 0; br LOOP a jump
//	    end
//	      i64.const FUNCTION<<16 + PC; ...   a call pushes its return address,
//	      call ...; br_if OUTERMOST          and leaves if the goroutine is being put aside
//	    end ...
//	  end
//	  unreachable
//	end
//	i32.const 1
//
// Each number in capitals differs from one use to the next, so code that is otherwise alike does not
// compress. regularFunction says the same in ways that repeat, which takes a tenth off the download.
// It is faster too, since most jumps no longer go through the table.

// goPrologue matches the opcodes of that shape, as far as its br_table.
var goPrologue = regexp.MustCompile(`^\x23\x21\x02?\x03?\x02+\x20\x0e`)

const (
	opBlock, opLoop, opIf, opEnd       = 0x02, 0x03, 0x04, 0x0b
	opBr, opBrIf, opBrTable, opReturn  = 0x0c, 0x0d, 0x0e, 0x0f
	opLocalGet, opLocalSet, opLocalTee = 0x20, 0x21, 0x22
	opI32Const, opI64Const, opI64Add   = 0x41, 0x42, 0x7c
	opFirstLoad, opLastStore           = 0x28, 0x3e
	typeNone, typeI32, typeI64         = 0x40, 0x7f, 0x7e

	// A function's address is its number, counted from firstFunction, above pcBits bits of pc.
	firstFunction, pcBits = 0x1000, 16
	// addressLocal is added to hold that address. It follows the pc and the stack pointer, so it is the same in every function.
	addressLocal = 2
	// outermost is the index of the instruction that opens a function's first block.
	outermost = 2
)

// regularFunctions applies regularFunction to a code section.
func regularFunctions(section []byte) (edited []byte, ok bool) {
	r := reader{rest: section}
	count := r.number()
	edited = binary.AppendUvarint(nil, uint64(count))
	for i := 0; i < count && !r.failed; i++ {
		edited = append(edited, sized(regularFunction(r.take(r.number()), firstFunction+i))...)
	}
	return edited, !r.failed && len(r.rest) == 0
}

// regularFunction gives a body that does the same and compresses better. One of another shape, such
// as some of the runtime's assembly has, is left as it is.
func regularFunction(body []byte, number int) []byte {
	r := reader{rest: body}
	kinds := r.number()
	locals := r.take(2 * kinds) // a count, which is below 128, and a type
	code := r.instructions()
	ops := make([]byte, len(code))
	for i, in := range code {
		ops[i] = in.op
	}
	prologue := goPrologue.Find(ops)
	if r.failed || prologue == nil || !bytes.HasPrefix(locals, []byte{1, typeI32}) {
		return body
	}
	loop, table := bytes.IndexByte(prologue, opLoop), len(prologue)-1
	calls := bytes.HasSuffix(body, []byte{opEnd, opI32Const, 1, opEnd}) && ops[outermost] == opBlock
	out := slices.Concat([]byte{byte(kinds + 1), 1, typeI32, 1, typeI64}, locals[2:])
	out = append(appendConstant(out, number<<pcBits), opLocalSet, addressLocal)

	var open, entries []int // the blocks around this instruction and around the br_table, innermost last
	for i := 0; i < len(code); i++ {
		switch in := code[i]; {
		case in.op == opBlock || in.op == opLoop || in.op == opIf:
			open, out = append(open, i), append(out, in.bytes...)
		case in.op == opEnd:
			open, out = open[:max(len(open)-1, 0)], append(out, in.bytes...)
		case i == table:
			entries, out = slices.Clone(open), append(out, in.bytes...)
		case isJump(code[i:]) && enclosing(open, code[i+2].operand) == loop:
			// A jump forwards is to the end of a block that is still open, and needs no table.
			depths := code[table].depths
			target := enclosing(entries, depths[min(in.operand, len(depths)-1)])
			if level, isOpen := slices.BinarySearch(open, target); isOpen {
				out = binary.AppendUvarint(append(out, opBr), uint64(len(open)-1-level))
				i += 2
			} else {
				out = append(out, in.bytes...)
			}
		case in.op == opBrIf && calls && enclosing(open, in.operand) == outermost:
			out = append(out, opIf, typeNone, opI32Const, 1, opReturn, opEnd)
		case in.op == opI64Const && in.operand>>pcBits == number:
			out = append(appendConstant(append(out, opLocalGet, addressLocal), in.operand-number<<pcBits), opI64Add)
		case in.op >= opLocalGet && in.op <= opLocalTee && in.operand >= addressLocal:
			out = binary.AppendUvarint(append(out, in.op), uint64(in.operand+1))
		default:
			out = append(out, in.bytes...)
		}
	}
	return out
}

func isJump(code []instruction) bool {
	return len(code) > 2 && code[0].op == opI32Const && code[1].op == opLocalSet && code[1].operand == 0 && code[2].op == opBr
}

// enclosing gives the block that a branch of some depth names. Go never names the function's own.
func enclosing(open []int, depth int) int { return open[len(open)-1-depth] }

// appendConstant writes an i64.const that is not negative. The seventh bit of its last byte is a sign.
func appendConstant(code []byte, n int) []byte {
	for code = append(code, opI64Const); n >= 0x40; n >>= 7 {
		code = append(code, byte(n)|0x80)
	}
	return append(code, byte(n))
}

type instruction struct {
	op      byte
	operand int   // of a branch, a variable or an integer constant; -1 if the constant is negative
	depths  []int // of a br_table, ending with its default
	bytes   []byte
}

// instructions reads the rest of a function. It knows the instructions that Go writes, and fails on any other.
func (r *reader) instructions() (code []instruction) {
	for len(r.rest) > 0 && !r.failed {
		start := r.rest
		in := instruction{op: r.take(1)[0]}
		switch op := in.op; {
		case op <= 0x01, op == 0x05, op == opEnd, op == opReturn, op == 0x1a, op == 0x1b, op >= 0x45 && op <= 0xc4: // no operand
		case op <= opIf, op == opBr, op == opBrIf, op == 0x10, op >= opLocalGet && op <= 0x24, op == 0x3f, op == 0x40:
			in.operand = r.number()
		case op == opI32Const, op == opI64Const:
			in.operand = r.constant()
		case op == opBrTable:
			for n := r.number(); n >= 0 && !r.failed; n-- {
				in.depths = append(in.depths, r.number())
			}
		case op == 0x11, op >= opFirstLoad && op <= opLastStore: // call_indirect, loads and stores
			r.number()
			r.number()
		case op == 0x43: // f32.const
			r.take(4)
		case op == 0x44: // f64.const
			r.take(8)
		case op == 0xfc:
			switch second := r.number(); second {
			case 10: // memory.copy
				r.take(2)
			case 11: // memory.fill
				r.take(1)
			default:
				r.failed = r.failed || second > 7 // the first eight convert floats
			}
		default:
			r.failed = true
		}
		in.bytes = start[:len(start)-len(r.rest)]
		code = append(code, in)
	}
	return code
}

// constant reads a signed number, and gives -1 for any that is negative.
func (r *reader) constant() int {
	size := 1 + slices.IndexFunc(r.rest, func(b byte) bool { return b < 0x80 })
	if size > 0 && r.rest[size-1]&0x40 != 0 {
		r.take(size)
		return -1
	}
	return r.number()
}
