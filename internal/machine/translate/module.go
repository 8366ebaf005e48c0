package translate

import (
	"encoding/binary"
	"slices"

	"glasslink/internal/machine/accelerate"
)

// This file writes the module around the translated functions.

// These are the globals. The registers come first, by their own numbers.
const (
	firstVector = accelerate.RegisterCount
	firstFlag   = firstVector + 16
	fuel        = firstFlag + accelerate.FlagCount
	globalCount = fuel + 1
)

// These functions come before the translated ones.
const (
	runHelper         = iota // the export
	findHelper               // (pc) gives its target, or 0
	goHelper                 // (pc, depth) runs the code at pc if it is an entry, and gives where to go on
	highProductHelper        // (a, b) gives the high half of their unsigned product
	helperCount
)

// maxDepth bounds the nesting of calls, so that the host's own stack never overflows.
const maxDepth = 1000

func module(bodies [][]byte, entries int) []byte {
	const translatedType = goHelper // each helper has a type of its own number
	signature := func(parameters, results string) []byte {
		return slices.Concat([]byte{0x60}, sized([]byte(parameters)), sized([]byte(results)))
	}
	number := func(n int) []byte { return binary.AppendUvarint(nil, uint64(n)) }
	bodies = append([][]byte{runBody(), findBody(entries), goBody(translatedType), highProductBody()}, bodies...)
	var types, elements, globals [][]byte
	for n := range bodies {
		types, elements = append(types, number(translatedType)), append(elements, number(n))
		if n < helperCount {
			types[n] = number(n)
		}
	}
	for n := range uint32(globalCount) {
		kind, _, _, _ := placeOf(n)
		global := code{kind, 1}
		switch kind {
		case i32:
			global.i32(0)
		case i64:
			global.i64(0)
		case v128:
			global.vector(v128Const, [16]byte{})
		}
		globals = append(globals, append(global, byte(end)))
	}
	const functionReference, bounded, memoryKind, functionKind = 0x70, 1, 2, 0
	out := []byte("\x00asm\x01\x00\x00\x00")
	for id, section := range [][]byte{
		1:  list(signature("", ""), signature("\x7f", "\x7f"), signature("\x7f\x7f", "\x7f"), signature("\x7e\x7e", "\x7e")),
		2:  list(slices.Concat(sized([]byte("guest")), sized([]byte("memory")), []byte{memoryKind, 0}, number(accelerate.MemoryPages))),
		3:  list(types...),
		4:  list(slices.Concat([]byte{functionReference, bounded}, number(len(bodies)), number(len(bodies)))),
		6:  list(globals...),
		7:  list(append(sized([]byte("run")), functionKind, runHelper)),
		9:  list(append([]byte{0, byte(i32Const), 0, byte(end)}, list(elements...)...)),
		10: list(bodies...),
	} {
		if section != nil {
			out = append(append(out, byte(id)), sized(section)...)
		}
	}
	return out
}

// placeOf gives a global's type, where in the state it is kept between runs, and how it is loaded and stored.
func placeOf(global uint32) (kind byte, offset uint32, load, store opcode) {
	switch {
	case global < firstVector:
		return i64, accelerate.RegistersAt + 8*global, i64Load, i64Store
	case global < firstFlag:
		return v128, accelerate.VectorsAt + 16*(global-firstVector), v128Load, v128Store
	}
	return i32, accelerate.FlagsAt + 4*(global-firstFlag), i32Load, i32Store // the fuel follows the flags
}

func runBody() []byte {
	const pc = 0
	var c code
	for global := range uint32(globalCount) {
		_, offset, load, _ := placeOf(global)
		c.i32(accelerate.StateAt)
		c.access(load, offset)
		c.with(globalSet, global)
	}
	c.i32(accelerate.StateAt)
	c.i32(accelerate.StateAt)
	c.access(i32Load, accelerate.PCAt)
	c.with(localSet, pc)
	c.with(loop, void)
	c.local(pc)
	c.i32(maxDepth)
	c.with(call, goHelper)
	c.with(localTee, pc)
	c.with(call, findHelper)
	c.i32(0, i32Ne)
	c.i32(0)
	c.global(fuel, i32LeS, i32And)
	c.with(brIf, 0)
	c.op(end)
	c.local(pc)
	c.access(i32Store, accelerate.PCAt)
	for global := range uint32(globalCount) {
		_, offset, _, store := placeOf(global)
		c.i32(accelerate.StateAt)
		c.global(global)
		c.access(store, offset)
	}
	return c.body(i32)
}

func findBody(entries int) []byte {
	const pc, slot, found = 0, 1, 2
	bits := accelerate.IndexBits(entries)
	var c code
	c.local(pc)
	c.i32(accelerate.HashFactor, i32Mul)
	c.i32(uint64(32-bits), i32ShrU)
	c.i32(accelerate.SlotSize, i32Mul)
	c.with(localSet, slot)
	c.with(loop, void)
	c.local(slot)
	c.access(i32Load, accelerate.IndexAt+4)
	c.local(slot)
	c.access(i32Load, accelerate.IndexAt)
	c.with(localTee, found)
	c.local(pc, i32Eq)
	c.local(found, i32Eqz, i32Or)
	c.with(brIf, 1)
	c.op(drop)
	c.local(slot)
	c.i32(accelerate.SlotSize, i32Add)
	c.i32(accelerate.SlotSize<<bits-1, i32And)
	c.with(localSet, slot)
	c.with(br, 0)
	c.op(end, unreachable)
	return c.body(i32, i32)
}

func goBody(translatedType uint32) []byte {
	const pc, depth, target = 0, 1, 2
	var c code
	c.local(pc)
	c.local(pc)
	c.with(call, findHelper)
	c.with(localTee, target)
	c.op(i32Eqz)
	c.isExhausted(depth)
	c.op(i32Or)
	c.with(brIf, 0)
	c.op(drop)
	c.local(target)
	c.i32(1<<labelBits-1, i32And)
	c.local(depth)
	c.local(target)
	c.i32(readsFlags-1, i32And)
	c.i32(labelBits, i32ShrU)
	c.with(callIndirect, translatedType, 0)
	return c.body(i32)
}

// isExhausted pushes whether the fuel, or the depth that is left, has fallen below zero.
func (c *code) isExhausted(depth uint32) {
	c.local(depth)
	c.global(fuel, i32Or)
	c.i32(0, i32LtS)
}

// highProductBody multiplies by halves, as on paper.
func highProductBody() []byte {
	const a, b, middle = 0, 1, 2
	var c code
	low := func() { c.op(wrap, extendU) }
	high := func() { c.i64(32, i64ShrU) }
	product := func(ofA, ofB func()) {
		c.local(a)
		ofA()
		c.local(b)
		ofB()
		c.op(i64Mul)
	}
	product(low, low)
	high()
	product(high, low)
	c.op(i64Add)
	c.with(localTee, middle)
	low()
	product(low, high)
	c.op(i64Add)
	high()
	c.local(middle)
	high()
	product(high, high)
	c.op(i64Add, i64Add)
	return c.body(i64)
}
