package synthetic

import (
	"cmp"
	"debug/elf"
	"slices"

	"glasslink/linker/internal/ehframe"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/sections"
)

// The PLT is code that no compiler saw, so no object describes it in .eh_frame. The linker adds a CIE
// and an FDE for each section of stubs, so that a backtrace can start inside one.

// describedBy pairs each section of stubs with the .eh_frame that describes it.
var describedBy = [][2]Kind{{PLT, PLTFrames}, {DirectPLT, DirectPLTFrames}, {SecondPLT, SecondPLTFrames}}

func newFramesFor(stubs Kind) func(*Sections) Section {
	return func(s *Sections) Section {
		if !s.describesStubs(stubs) {
			return Section{}
		}
		return Section{Name: ".eh_frame", Type: elf.SHT_PROGBITS, Flags: readOnly, Align: s.word, Data: s.framesFor(stubs)}
	}
}

func (s *Sections) describesStubs(stubs Kind) bool {
	return s.Has(stubs) && s.p.Dynamic && !s.p.Options.NoPLTFrames && s.selection.HasEHFrame()
}

// EHFrames lists every section that goes into the output's .eh_frame, in order.
func (s *Sections) EHFrames() (all []*ehframe.Section) {
	for n, f := range s.p.Objects {
		all = append(all, s.selection.EHFrames[n]...)
		if f != s.Host() {
			continue
		}
		for _, pair := range describedBy {
			if stubs, frames := pair[0], pair[1]; s.Has(frames) {
				all = append(all, ehframe.Synthetic(s.ID(frames), s.ID(stubs), s.all[frames].Data, s.p.Arch.Class))
			}
		}
	}
	slices.SortStableFunc(all, s.compareAsScript)
	return all
}

// compareAsScript orders two sections of .eh_frame as the script does, which may take some files' before others'.
func (s *Sections) compareAsScript(a, b *ehframe.Section) int {
	patternOf := func(section *ehframe.Section) script.PatternID {
		if kind, isSynthetic := s.KindOf(section.ID); isSynthetic {
			return s.PatternOf(kind)
		}
		return s.selection.Patterns[section.ID]
	}
	x, y := patternOf(a), patternOf(b)
	if first := s.Host(); x == y && x != sections.Orphan && s.p.Script.Patterns[x].SortFiles {
		return sections.CompareFiles(cmp.Or(a.File, first), cmp.Or(b.File, first))
	}
	return cmp.Compare(x-1, y-1) // an orphan's 0 wraps round, since orphans come last
}

// These are DWARF's call frame instructions and expression operators. The instructions say how to
// find the CFA (canonical frame address), which is what the stack pointer was before the call.
const (
	cfaDefine, cfaOffset, cfaExpression = 0x0c, 0x0e, 0x0f
	cfaAdvance, cfaSaved                = 0x40, 0x80

	opAnd, opPlus, opShiftLeft, opAtLeast = 0x1a, 0x22, 0x24, 0x2a
	opLiteral, opRegister                 = 0x30, 0x70
)

// encodedPCRelative says that a pointer has 32 bits, is signed, and is relative to its own place.
const encodedPCRelative = 0x1b

func (s *Sections) framesFor(stubs Kind) []byte {
	word, sp, ip := byte(s.word), s.p.Arch.Unwind.StackPointer, s.p.Arch.Unwind.ReturnAddress
	cie := frameRecord([]byte{
		0, 0, 0, 0, // this record is a CIE
		1, 'z', 'R', 0, // its version and its augmentation string
		1, -word & 0x7f, ip, // the units of code and of stack offsets, and the register of the return address
		1, encodedPCRelative, // the augmentation's length and data
		cfaDefine, sp, word, cfaSaved | ip, 1, // on entry to a function, the return address is on top of the stack
	})
	fde := le.AppendUint32(nil, uint32(len(cie))+4)       // the distance back to the CIE
	fde = le.AppendUint32(fde, 0)                         // the code's address, which the writer fills in
	fde = le.AppendUint32(fde, uint32(s.all[stubs].Size)) // the code's size
	fde = append(fde, 0)                                  // no augmentation data
	if stubs == PLT {
		// The header runs with one more word on the stack, and then with two. An entry has one more
		// once its push has run, which the low four bits of the instruction pointer tell.
		fields := s.plt.stubs.Lazy.Fields
		afterPush := byte(fields[len(fields)-2].Offset) + 4
		expression := []byte{ // sp + word + ((ip & 15) >= afterPush) * word
			opRegister + sp, word, opRegister + ip, 0, opLiteral + 15, opAnd, opLiteral + afterPush, opAtLeast,
			opLiteral + 1 + word/4, opShiftLeft, opPlus,
		}
		fde = append(fde, cfaOffset, 2*word, cfaAdvance|6, cfaOffset, 3*word, cfaAdvance|10, cfaExpression, byte(len(expression)))
		fde = append(fde, expression...)
	}
	return append(cie, frameRecord(fde)...)
}

// frameRecord puts a record's length before its body.
func frameRecord(body []byte) []byte {
	body = padTo4(body)
	return append(le.AppendUint32(nil, uint32(len(body))), body...)
}
