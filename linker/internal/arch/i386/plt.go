package i386

import . "glasslink/linker/internal/arch" //lint:ignore ST1001 the formulas then read as in the psABI

// plt gives the instructions of the PLT. With branch tracking (Intel CET), an indirect jump may land
// only on an endbr instruction, so each entry begins with one.
func plt(branchTracking, pic bool) PLT {
	const field, endbr32 = "\x00\x00\x00\x00", "\xf3\x0f\x1e\xfb"
	push, jump, base := "\xff\x35"+field, "\xff\x25"+field, FromZero
	if pic {
		push, jump, base = "\xff\xb3"+field, "\xff\xa3"+field, FromGOT // through %ebx
	}
	slot := func(offset uint64, holds Operand) StubField {
		return StubField{Offset: offset, Holds: holds, From: base}
	}
	toHeader := func(offset uint64) StubField {
		return StubField{Offset: offset, Holds: PLTHeader, From: FromNextInstruction}
	}
	headerFields := []StubField{slot(2, LinkMapSlot), slot(8, LazyBinderSlot)}
	if branchTracking {
		return PLT{
			// push GOT[1]; jmp *GOT[2]; nop
			Header: Stub{Code: push + jump + "\x0f\x1f\x40\x00", Fields: headerFields},
			// endbr32; push $offset; jmp header; nop
			Lazy: Stub{Code: endbr32 + "\x68" + field + "\xe9" + field + "\x66\x90", Fields: []StubField{{Offset: 5, Holds: RelocOffset}, toHeader(10)}},
			// endbr32; jmp *slot; nop
			Direct: Stub{Code: endbr32 + jump + "\x66\x0f\x1f\x44\x00\x00", Fields: []StubField{slot(6, OwnSlot)}},
		}
	}
	return PLT{
		Header: Stub{Code: push + jump + field, Fields: headerFields},
		// jmp *slot; push $offset; jmp header
		Lazy:   Stub{Code: jump + "\x68" + field + "\xe9" + field, Fields: []StubField{slot(2, OwnSlot), {Offset: 7, Holds: RelocOffset}, toHeader(12)}},
		Resume: 6,
		// jmp *slot; nop
		Direct: Stub{Code: jump + "\x66\x90", Fields: []StubField{slot(2, OwnSlot)}},
	}
}
