package tables

import "glasslink/linker/internal/sections"

// stubFrames pairs each section of stubs with the .eh_frame that describes it.
var stubFrames = [][2]Kind{{PLT, PLTFrames}, {DirectPLT, DirectPLTFrames}, {SecondPLT, SecondPLTFrames}}

// planFrames describes the PLT to unwinders, so that a backtrace can start inside it.
func (t *Tables) planFrames() {
	if !t.p.Dynamic || t.p.Options.NoPLTFrames || !t.kept.HasEHFrame() {
		return
	}
	for _, pair := range stubFrames {
		if code, frames := pair[0], pair[1]; t.Has(code) {
			t.fill(frames, t.describeStubs(code))
		}
	}
}

// StubFrames lists those descriptions.
func (t *Tables) StubFrames() sections.StubFrames {
	list := sections.StubFrames{After: t.Host}
	for _, pair := range stubFrames {
		if code, frames := pair[0], pair[1]; t.Has(frames) {
			list.Frames = append(list.Frames, sections.StubFrame{Section: t.ID(frames), Code: t.ID(code), Data: t.Made[frames].Data})
		}
	}
	return list
}

// The DWARF call frame instructions and expression operators used below.
const (
	cfaDefine, cfaOffset, cfaExpression = 0x0c, 0x0e, 0x0f
	cfaAdvance, cfaSaved                = 0x40, 0x80

	opAnd, opPlus, opShiftLeft, opAtLeast = 0x1a, 0x22, 0x24, 0x2a
	opLiteral, opRegister                 = 0x30, 0x70

	// RelativeEncoding says that a pointer is 32 bits, signed, and relative to its own place.
	RelativeEncoding = 0x1b
)

func (t *Tables) describeStubs(code Kind) []byte {
	word, sp, ip := byte(t.p.Arch.Class.Word()), t.p.Arch.Unwind.StackPointer, t.p.Arch.Unwind.ReturnAddress
	frameRecord := func(body ...byte) []byte {
		body = append(body, make([]byte, -len(body)&3)...)
		return append(le.AppendUint32(nil, uint32(len(body))), body...)
	}
	// On entry to any function, the return address is on top of the stack.
	cie := frameRecord(0, 0, 0, 0, 1, 'z', 'R', 0, 1, -word&0x7f, ip, 1, RelativeEncoding, cfaDefine, sp, word, cfaSaved|ip, 1)
	fde := le.AppendUint32(le.AppendUint32(le.AppendUint32(nil, uint32(len(cie))+4), 0), uint32(t.Made[code].Size))
	fde = append(fde, 0)
	if code == PLT {
		// The header runs with one more word pushed, then two. In an entry there is one more once
		// its push has run, which the low bits of the instruction pointer tell.
		pushed := byte(t.Stubs.Lazy.Fields[len(t.Stubs.Lazy.Fields)-2].Offset) + 4
		depth := []byte{opRegister + sp, word, opRegister + ip, 0, opLiteral + 15, opAnd, opLiteral + pushed, opAtLeast,
			opLiteral + 1 + word/4, opShiftLeft, opPlus}
		fde = append(fde, cfaOffset, 2*word, cfaAdvance|6, cfaOffset, 3*word, cfaAdvance|10, cfaExpression, byte(len(depth)))
		fde = append(fde, depth...)
	}
	return append(cie, frameRecord(fde...)...)
}
