package writer

import (
	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/relocs"
	"glasslink/linker/record"
)

// leaveToLoader makes a dynamic relocation for the current place, if only the loader can finish it.
// The place gets the entry's addend too, since that is where a REL entry keeps it.
func (r *relocator) leaveToLoader() bool {
	work := r.w.needs.LoaderWork(r.Symbol, r.Use())
	if work == relocs.NoWork {
		return false
	}
	r.forLoader = elfio.Reloc{Offset: r.operands.P, Type: r.dynamicType(work)}
	switch work {
	case relocs.LookUp: // the linker knows nothing of the value, so it leaves the field as it is
		r.forLoader.Symbol, r.forLoader.Addend = r.w.synthetic.Aux(r.Symbol).DynSymIndex, r.Addend
		r.outcome, r.formula, r.value = record.Deferred, 0, uint64(elfio.Signed(r.Contents[r.Offset:], r.Width))
		return true
	case relocs.CallResolver:
		r.operands.S = r.w.layout.SymbolAddress(r.Symbol)
	case relocs.AddTLSBlock:
		r.formula = r.formula&^arch.MinusTP | arch.MinusTLS
	}
	r.outcome, r.value = record.Applied, r.formula.Evaluate(&r.operands)
	r.forLoader.Addend = int64(r.value)
	return true
}

func (r *relocator) dynamicType(work relocs.Work) uint32 {
	types := &r.w.p.Arch.DynamicTypes
	switch {
	case work == relocs.AddBase:
		return types[arch.DynRelative]
	case work == relocs.CallResolver:
		return types[arch.DynIRelative]
	case r.formula&arch.MinusTP != 0 && r.formula&arch.Negated != 0:
		return types[arch.DynNegatedTPOffset]
	case r.formula&arch.MinusTP != 0:
		return types[arch.DynTPOffset]
	}
	return r.Type
}
