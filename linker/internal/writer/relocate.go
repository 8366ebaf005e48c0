package writer

import (
	"debug/elf"

	"glasslink/linker/diag"
	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/fragments"
	"glasslink/linker/internal/relocs"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// relocator goes through one section's relocations, and works out what each one writes.
// Both the output and its explanation come from it.
type relocator struct {
	relocs.Reader
	w       *Writer
	address uint64           // of the section
	split   *fragments.Split // nil if the section is copied whole

	// What compute found for the current relocation.
	outcome   record.Outcome
	formula   arch.Formula // the one that gave value, or 0
	operands  arch.Operands
	value     uint64
	shift     uint64      // how far the place's fragment moved within the section; 0 if that is copied whole
	forLoader elfio.Reloc // of type 0 if the loader has nothing to do
}

func (w *Writer) newRelocator() *relocator {
	r := &relocator{w: w}
	r.operands.GOT = w.synthetic.GOTAddress()
	r.operands.TLS, r.operands.TP = w.layout.ThreadLocalBounds()
	return r
}

func (r *relocator) start(f *resolve.File, section int) {
	r.w.needs.Reset(&r.Reader, f, section)
	r.address, r.split = r.w.layout.Address(f.SectionID(section)), r.w.merged.Of(f.SectionID(section))
}

// relocateSection applies each of a section's relocations to out, its bytes in the output.
func (r *relocator) relocateSection(f *resolve.File, section int, out []byte, b *batch) {
	r.start(f, section)
	for r.Next() {
		r.compute()
		switch r.outcome {
		case record.Applied, record.Deferred, record.Tombstone, record.Unresolved:
			r.patch(out, 0)
			if r.forLoader.Type != 0 {
				b.addForLoader(r.forLoader, r.w.p.Arch.Class.Word())
			}
		case record.Refused, record.Overflowed:
			if r.outcome == record.Overflowed {
				r.patch(out, 0) // --noinhibit-exec keeps the output, with the low bits
			}
			if b.wantsMoreErrors() {
				b.errors = append(b.errors, r.error())
			}
		}
	}
}

// evaluate is relocation itself: it finds the numbers that the formula names, and adds them up.
func (r *relocator) evaluate() {
	o := &r.operands
	o.A = uint64(r.Addend)
	o.P = r.address + r.Offset + r.shift
	o.S = r.symbolValue()
	r.formula = r.Formula
	if r.formula&(arch.L|arch.G|arch.Z) != 0 {
		r.findOtherOperands()
	}
	if r.w.needs.MayNeedLoader(&r.Reader) && r.leaveToLoader() { // only in a dynamic link: see loader.go
		return
	}
	r.value = r.formula.Evaluate(o)

	switch {
	case r.Traits&relocs.UndefinedError != 0:
		r.outcome = record.Unresolved
	case r.Fits(r.value), r.isDistanceToAbsentSymbol():
		r.outcome = record.Applied
	default:
		r.outcome = record.Overflowed
	}
}

// patch stores the value in the field, after any instructions that relaxation has replaced.
// out is the section's output from the offset from on, which is 0 except in an explanation.
func (r *relocator) patch(out []byte, from uint64) {
	if r.NewCodeSize > 0 {
		copy(out[r.NewCodeOffset+r.shift-from:], r.NewCode[:r.NewCodeSize])
	}
	if r.Width > 0 {
		elfio.Put(out[r.Offset+r.shift-from:], r.Width, r.value)
	}
}

// symbolValue gives S.
func (r *relocator) symbolValue() uint64 {
	switch {
	case r.Traits&relocs.MergedSection != 0:
		// The symbol is the start of a merged section, and the addend picks a fragment of it. The
		// fragments have moved apart, so S is whatever makes S + A the address of that fragment.
		entry := r.File.Object.Symbol(int(r.Entry.Symbol))
		return r.w.layout.AddressAt(r.w.p.SectionOf(r.File, entry), entry.Value+r.operands.A) - r.operands.A
	case r.Traits&(relocs.Imported|relocs.IFunc) != 0 && r.Flags&elf.SHF_ALLOC != 0:
		return r.w.synthetic.SymbolValue(r.Symbol) // a PLT entry may stand in for the function
	}
	return r.w.layout.SymbolAddress(r.Symbol)
}

func (r *relocator) findOtherOperands() {
	o := &r.operands
	if r.formula&arch.L != 0 {
		o.L = r.w.synthetic.PLTAddress(r.Symbol)
		if o.L == 0 { // the function has no PLT entry, so the call goes straight to it
			r.formula = r.formula&^arch.L | arch.S
		}
	}
	if r.formula&arch.G != 0 {
		o.G = r.w.synthetic.SlotAddress(r.Symbol, r.Slot) - o.GOT
	}
	if r.formula&arch.Z != 0 {
		o.Z = r.w.p.Size(r.Symbol)
	}
}

// isDistanceToAbsentSymbol is true of a PC-relative reference to a weak symbol that nothing defines.
// It is allowed not to fit: it is usually a call, which a correct program skips if the symbol is absent.
func (r *relocator) isDistanceToAbsentSymbol() bool {
	return r.Traits&relocs.Undefined != 0 && r.formula&arch.MinusP != 0
}

// compute decides the outcome of the current relocation. Nearly all reach evaluate.
func (r *relocator) compute() {
	r.formula, r.shift, r.value, r.forLoader.Type = 0, 0, 0, 0
	switch {
	case r.Fault == relocs.ConsumedByPrevious || r.Fault == relocs.NoFault && r.Formula == 0 && r.NewCodeSize == 0:
		r.outcome = record.Ignored
	case r.Fault != relocs.NoFault:
		r.outcome = record.Refused
	case r.split != nil && !r.followFragment():
		r.outcome = record.Dropped
	case r.Traits&relocs.Discarded != 0:
		// Debug information may describe code that was dropped. It gets an address that no code has.
		r.outcome = record.Tombstone
		if r.File.Object.SectionName(r.Section) == ".debug_ranges" {
			r.value = 1 // in that section, a pair of zeros would end the list
		}
	default:
		r.evaluate()
	}
}

// followFragment finds where the place went, in a section that was not copied whole. It returns
// false if the place is not in the output.
func (r *relocator) followFragment() bool {
	start, end := r.extent()
	fragment := r.split.At(start)
	r.shift = uint64(fragment.OutputOffset) - uint64(fragment.InputOffset)
	return fragment.Written && end <= uint64(fragment.InputOffset)+uint64(fragment.Size)
}

// extent gives the input bytes that the current relocation changes.
func (r *relocator) extent() (start, end uint64) {
	start, end = r.Offset, r.Offset+uint64(r.Width)
	if r.NewCodeSize > 0 {
		start, end = r.NewCodeOffset, max(end, r.NewCodeOffset+uint64(r.NewCodeSize))
	}
	return start, end
}

func (r *relocator) error() *diag.Diagnostic {
	if r.outcome == record.Refused {
		return r.w.needs.RelocError(&r.Reader)
	}
	overflow := report.Error("relocation-overflow", "type", r.w.p.Arch.TypeName(r.Type), "symbol", r.w.p.Name(r.Symbol), "file", r.File.Name)
	return report.At(overflow, r.File.Object.Place(r.Section, r.Entry.Offset))
}
