package amd64

import . "glasslink/linker/internal/arch" //lint:ignore ST1001 the formulas then read as in the psABI

// plt gives the instructions of the PLT. With branch tracking (Intel CET), an indirect jump may land
// only on an endbr instruction, so each entry begins with one.
func plt(branchTracking, _ bool) PLT {
	const field, endbr64 = "\x00\x00\x00\x00", "\xf3\x0f\x1e\xfa"
	at := func(offset uint64, holds Operand) StubField {
		return StubField{Offset: offset, Holds: holds, From: FromNextInstruction}
	}
	// push GOT[1]; jmp *GOT[2]; nop
	header := Stub{Code: "\xff\x35" + field + "\xff\x25" + field + "\x0f\x1f\x40\x00", Fields: []StubField{at(2, LinkMapSlot), at(8, LazyBinderSlot)}}
	if branchTracking {
		return PLT{
			Header: header,
			// endbr64; push $index; jmp header; nop
			Lazy: Stub{Code: endbr64 + "\x68" + field + "\xe9" + field + "\x66\x90", Fields: []StubField{{Offset: 5, Holds: RelocIndex}, at(10, PLTHeader)}},
			// endbr64; jmp *slot; nop
			Direct: Stub{Code: endbr64 + "\xff\x25" + field + "\x66\x0f\x1f\x44\x00\x00", Fields: []StubField{at(6, OwnSlot)}},
		}
	}
	return PLT{
		Header: header,
		// jmp *slot; push $index; jmp header
		Lazy:   Stub{Code: "\xff\x25" + field + "\x68" + field + "\xe9" + field, Fields: []StubField{at(2, OwnSlot), {Offset: 7, Holds: RelocIndex}, at(12, PLTHeader)}},
		Resume: 6,
		// jmp *slot; nop
		Direct: Stub{Code: "\xff\x25" + field + "\x66\x90", Fields: []StubField{at(2, OwnSlot)}},
	}
}
