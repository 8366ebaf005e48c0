package sitebuild

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// In a wasm file, opcodes that repeat are mixed with operands that do not, and each odd operand ends a match
// that Brotli could have used. So the page gets its programs as streams, each of one kind of
// number. site/src/streams.ts joins them again, byte for byte, and must change with this file.
const (
	plainStream   = iota // all but the code
	codeStream           // opcodes, and the operands that are small
	localStream          // numbers of local variables
	offsetStream         // offsets of loads and stores
	branchStream         // depths of branches
	tableStream          // depths in a br_table, each less the one before
	pcStream             // return addresses, each less the one before
	addressStream        // long constants, most of which are addresses
	columnStreams        // the first column of Go's table of functions
)

// Opcodes that wasm does not have.
const (
	opOwnAddress    = 0xf0 // i64.const, with the address of this function
	opReturnAddress = 0xf1 // local.get addressLocal; i64.const PC; i64.add
	opEndOfFunction = 0xf2
)

// An operand whose first byte is below its limit stays among the opcodes.
const localLimit, offsetLimit, branchLimit, addressLimit = 3, 48, 1, 0x80

type streams [columnStreams + columns][]byte

// splitPrograms gives the streams of some wasm programs, each after its size.
func splitPrograms(programs ...[]byte) (split []byte, err error) {
	var s streams
	for _, program := range programs {
		if !s.program(slices.Clone(program)) {
			return nil, errUnexpectedWasm
		}
	}
	for _, stream := range s {
		split = append(split, sized(stream)...)
	}
	return split, nil
}

func (s *streams) number(stream, n int) { s[stream] = binary.AppendUvarint(s[stream], uint64(n)) }

func (s *streams) add(stream int, data ...byte) { s[stream] = append(s[stream], data...) }

// difference writes a number of either sign, with the sign in its lowest bit.
func (s *streams) difference(stream, n int) { s[stream] = binary.AppendVarint(s[stream], int64(n)) }

func (s *streams) program(program []byte) bool {
	r := reader{rest: program}
	r.take(wasmHeaderSize)
	for !r.failed && r.number() != codeSection {
		r.take(r.number())
	}
	code := reader{rest: r.take(r.number())}
	count := code.number()
	before, after := program[:len(program)-len(r.rest)-len(code.rest)], r.rest
	if r.failed || code.failed {
		return false
	}
	s.number(plainStream, len(program))
	s.add(plainStream, sized(before)...)
	s.number(plainStream, count)
	for i := 0; i < count && !code.failed; i++ {
		code.failed = !s.function(code.take(code.number()), firstFunction+i)
	}
	s.functionTable(after)
	s.add(plainStream, after...)
	return !code.failed
}

func (s *streams) function(body []byte, number int) bool {
	r := reader{rest: body}
	for range 2 * r.number() { // a count and a type for each kind of local
		r.number()
	}
	s.add(codeStream, sized(body[:len(body)-len(r.rest)])...)
	code := r.instructions()
	if r.failed {
		return false
	}
	ownAddress, pc := appendConstant(nil, number<<pcBits), 0
	for i := 0; i < len(code); i++ {
		switch in := code[i]; {
		case bytes.Equal(in.bytes, ownAddress):
			s.add(codeStream, opOwnAddress)
		case isReturnAddress(code[i:]):
			s.add(codeStream, opReturnAddress)
			s.difference(pcStream, code[i+1].operand-pc)
			pc, i = code[i+1].operand, i+2
		case in.op == opBrTable:
			s.add(codeStream, in.op)
			s.number(tableStream, len(in.depths)-1)
			previous := 0
			for _, depth := range in.depths {
				s.difference(tableStream, depth-previous)
				previous = depth
			}
		case in.op >= opLocalGet && in.op <= opLocalTee:
			s.moveOperand(in, 1, localLimit, localStream)
		case in.op >= opFirstLoad && in.op <= opLastStore: // the offset follows the alignment
			s.moveOperand(in, 2, offsetLimit, offsetStream)
		case in.op == opBr:
			s.moveOperand(in, 1, branchLimit, branchStream)
		case in.op == opI64Const:
			s.moveOperand(in, 1, addressLimit, addressStream)
		default:
			s.add(codeStream, in.bytes...)
		}
	}
	s.add(codeStream, opEndOfFunction)
	return true
}

func isReturnAddress(code []instruction) bool {
	return len(code) > 2 && code[0].op == opLocalGet && code[0].operand == addressLocal &&
		code[1].op == opI64Const && code[1].operand >= 0 && code[1].operand < 1<<pcBits && code[2].op == opI64Add
}

// moveOperand leaves the limit in place of an instruction's last operand, which begins at an index, if that reaches the limit.
func (s *streams) moveOperand(in instruction, at int, limit byte, stream int) {
	s.add(codeStream, in.bytes[:at]...)
	s.add(codeStream, min(in.bytes[at], limit))
	if in.bytes[at] >= limit {
		s.add(stream, in.bytes[at:]...)
	}
}

// Go's runtime has a record of each function, in 32-bit words: eleven fixed ones, then the offsets of its tables by pc,
// and then those of its other data. An index of the records comes first. See _func and pcHeader in package runtime.
const (
	fixedWords, mostOffsets = 11, 8
	columns                 = fixedWords + 2*mostOffsets
	pcCountWord             = 7
	dataCountByte           = 43
)

var functionTableMagic = []byte{0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8}

// functionTable moves the records to a stream for each column, and leaves zeros in their place and in the index's.
func (s *streams) functionTable(data []byte) {
	header := bytes.Index(data, functionTableMagic)
	if header < 0 {
		s.number(plainStream, 0)
		return
	}
	word := func(at int) int { return int(binary.LittleEndian.Uint32(data[at:])) }
	count, index := word(header+countAt), header+word(header+indexAt)
	s.number(plainStream, count)
	s.number(plainStream, index)
	var highest [columns]int
	end := 0
	for i := range count {
		record := word(index + 8*i + 4)
		s.number(codeStream, record-end)
		at := index + record
		pcCount, dataCount := word(at+4*pcCountWord), int(data[at+dataCountByte])
		for w := range fixedWords + pcCount + dataCount {
			column := w
			if w >= fixedWords+pcCount {
				column += mostOffsets - pcCount
			}
			// Most words point just past the highest so far, or back at something that is shared. All ones means none.
			value, top := (word(at+4*w)+1)&0xffffffff, &highest[tableOf(column)]
			if value >= *top {
				s.number(columnStreams+column, 2*(value-*top)+1)
				*top = value
			} else {
				s.number(columnStreams+column, 2*value)
			}
			end = record + 4*w + 4
		}
		clear(data[at : index+end])
		clear(data[index+8*i:][:8])
	}
}

// tableOf gives the first column whose offsets are into the same table as this one's.
func tableOf(column int) int {
	const firstByPC, lastByPC = 4, 6
	if column >= firstByPC && column <= lastByPC || column >= fixedWords && column < fixedWords+mostOffsets {
		return firstByPC
	}
	return column
}
