package translate

import "encoding/binary"

// This file writes WebAssembly's binary format.

// An opcode is one byte, or a prefix byte and a number.
type opcode uint16

const (
	unreachable, block, loop, ifThen, orElse, end opcode = 0x00, 0x02, 0x03, 0x04, 0x05, 0x0b
	br, brIf, brTable, ret, call, callIndirect    opcode = 0x0c, 0x0d, 0x0e, 0x0f, 0x10, 0x11
	drop, choose                                  opcode = 0x1a, 0x1b // the second is "select"
	localGet, localSet, localTee                  opcode = 0x20, 0x21, 0x22
	globalGet, globalSet                          opcode = 0x23, 0x24

	i32Load, i64Load, i64Load8S, i64Load8U                   opcode = 0x28, 0x29, 0x30, 0x31
	i64Load16S, i64Load16U, i64Load32S, i64Load32U           opcode = 0x32, 0x33, 0x34, 0x35
	i32Store, i64Store, i64Store8, i64Store16, i64Store32    opcode = 0x36, 0x37, 0x3c, 0x3d, 0x3e
	i32Const, i64Const                                       opcode = 0x41, 0x42
	i32Eqz, i32Eq, i32Ne, i32LtS, i32LtU, i32LeS, i32LeU     opcode = 0x45, 0x46, 0x47, 0x48, 0x49, 0x4c, 0x4d
	i64Eqz, i64Eq, i64Ne, i64LtS, i64LtU, i64LeS, i64LeU     opcode = 0x50, 0x51, 0x52, 0x53, 0x54, 0x57, 0x58
	i32Popcnt, i32Add, i32Sub, i32Mul                        opcode = 0x69, 0x6a, 0x6b, 0x6c
	i32And, i32Or, i32Xor, i32Shl, i32ShrU, i32Rotl, i32Rotr opcode = 0x71, 0x72, 0x73, 0x74, 0x76, 0x77, 0x78
	i64Clz, i64Ctz, i64Add, i64Sub, i64Mul                   opcode = 0x79, 0x7a, 0x7c, 0x7d, 0x7e
	i64DivS, i64DivU, i64RemS, i64RemU                       opcode = 0x7f, 0x80, 0x81, 0x82
	i64And, i64Or, i64Xor, i64Shl, i64ShrS, i64ShrU          opcode = 0x83, 0x84, 0x85, 0x86, 0x87, 0x88
	i64Rotl, i64Rotr                                         opcode = 0x89, 0x8a
	wrap, extendU, i32Extend8, i32Extend16                   opcode = 0xa7, 0xad, 0xc0, 0xc1
	i64Extend8, i64Extend16, i64Extend32                     opcode = 0xc2, 0xc3, 0xc4

	memoryCopy, memoryFill opcode = 0xfc0a, 0xfc0b

	v128Load, v128Store, v128Const, shuffle                opcode = 0xfd00, 0xfd0b, 0xfd0c, 0xfd0d
	i64x2ExtractLane, i64x2ReplaceLane                     opcode = 0xfd1d, 0xfd1e
	i8x16Eq, i8x16GtS, i16x8Eq, i32x4Eq, i32x4GtS          opcode = 0xfd23, 0xfd27, 0xfd2d, 0xfd37, 0xfd3b
	v128And, v128AndNot, v128Or, v128Xor                   opcode = 0xfd4e, 0xfd4f, 0xfd50, 0xfd51
	i8x16Bitmask, i8x16Add, i8x16Sub, i8x16MinU, i8x16MaxU opcode = 0xfd64, 0xfd6e, 0xfd71, 0xfd77, 0xfd79
	i32x4Add, i32x4Sub, i64x2Add, i64x2Sub                 opcode = 0xfdae, 0xfdb1, 0xfdce, 0xfdd1
)

// These are the types of values. A block of type void gives none.
const i32, i64, v128, void = 0x7f, 0x7e, 0x7b, 0x40

// code is some instructions.
type code []byte

func (c *code) op(ops ...opcode) {
	for _, op := range ops {
		if op > 0xff {
			*c = binary.AppendUvarint(append(*c, byte(op>>8)), uint64(op&0xff))
		} else {
			*c = append(*c, byte(op))
		}
	}
}

// with writes an instruction and its unsigned immediates.
func (c *code) with(op opcode, immediates ...uint32) {
	c.op(op)
	for _, n := range immediates {
		c.immediate(n)
	}
}

func (c *code) immediate(n uint32) { *c = binary.AppendUvarint(*c, uint64(n)) }

// access writes a load or a store, which promises no alignment.
func (c *code) access(op opcode, offset uint32) { c.with(op, 0, offset) }

// i32 pushes the low half of a value, and then writes some instructions.
func (c *code) i32(value uint64, then ...opcode) { c.constant(i32Const, int64(int32(value)), then) }
func (c *code) i64(value uint64, then ...opcode) { c.constant(i64Const, int64(value), then) }

func (c *code) constant(op opcode, value int64, then []opcode) {
	c.op(op)
	for ; value < -64 || value >= 64; value >>= 7 {
		*c = append(*c, byte(value)|0x80)
	}
	*c = append(*c, byte(value)&0x7f)
	c.op(then...)
}

func (c *code) local(n uint32, then ...opcode) {
	c.with(localGet, n)
	c.op(then...)
}

func (c *code) global(n uint32, then ...opcode) {
	c.with(globalGet, n)
	c.op(then...)
}

func (c *code) vector(op opcode, bytes [16]byte) {
	c.op(op)
	*c = append(*c, bytes[:]...)
}

func sized(content []byte) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(content))), content...)
}

func list(items ...[]byte) []byte {
	joined := binary.AppendUvarint(nil, uint64(len(items)))
	for _, item := range items {
		joined = append(joined, item...)
	}
	return joined
}

// body gives a function's entry in the code section. locals are the types of those that follow its parameters.
func (c code) body(locals ...byte) []byte {
	var declared [][]byte
	for _, kind := range locals {
		declared = append(declared, []byte{1, kind})
	}
	return sized(append(append(list(declared...), c...), byte(end)))
}
