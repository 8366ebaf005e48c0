package image

import (
	"debug/elf"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/tables"
	"glasslink/linker/record"
)

// relocator goes through one section's relocations and works out what each one writes.
// Both the output and its explanation come from it.
type relocator struct {
	tables.Walk
	im      *Image
	address uint64 // of the section
	cut     *sections.Split

	// The current relocation.
	outcome   record.Outcome
	shift     uint64 // from an offset in the input section to one in its output bytes
	value     uint64
	forLoader elfio.Reloc // of type 0 if the loader has nothing to do
	operands  arch.Operands
	terms     *[]record.Term // if set, the working is written down here
}

func (im *Image) newRelocator() *relocator {
	return &relocator{im: im, operands: arch.Operands{GOT: im.got, TP: im.l.TP, TLS: im.l.TLS}}
}

func (r *relocator) start(f *resolve.File, section int) {
	r.im.t.Restart(&r.Walk, f, section)
	r.address, r.cut = r.im.l.Address(f.SectionID(section)), r.im.cuts.Of(f.SectionID(section))
}

// apply patches out, the section's bytes in the output.
func (r *relocator) apply(f *resolve.File, section int, out []byte, result *batch) {
	const problemsPerBatch = 10
	im := r.im
	for r.start(f, section); r.Next(); {
		r.compute()
		switch {
		case r.outcome == record.Applied || r.outcome == record.Deferred || r.outcome == record.Tombstone || r.outcome == record.Unresolved:
			r.patch(out, 0)
			if r.forLoader.Type != 0 {
				if result.forLoader == nil {
					result.forLoader = make([]elfio.Reloc, 0, im.pointersIn(result.sections))
				}
				result.forLoader = append(result.forLoader, r.forLoader)
			}
		case len(result.problems) >= problemsPerBatch:
		case r.outcome == record.Refused:
			result.problems = append(result.problems, im.t.Objection(&r.Walk))
		case r.outcome == record.Overflowed:
			result.problems = append(result.problems, report.At(
				report.Error("relocation-overflow", "type", im.p.Arch.TypeName(r.Type), "symbol", im.p.Name(r.Symbol), "file", f.Name),
				f.Object.Place(section, r.Entry.Offset)))
		}
	}
}

// pointersIn gives how many pointers could fit in a run of sections, up to a sensible number.
func (im *Image) pointersIn(ids []resolve.SectionID) uint64 {
	first, last := im.l.Placements[ids[0]], im.l.Placements[ids[len(ids)-1]]
	return min((last.Offset+last.Size-first.Offset)/im.p.Arch.Class.Word(), 1<<14)
}

// patch writes the current relocation into out, which starts at an offset of the section's output.
func (r *relocator) patch(out []byte, from uint64) {
	if r.NewCodeSize > 0 {
		copy(out[r.NewCodeOffset+r.shift-from:], r.Relocation.NewCode[:r.NewCodeSize])
	}
	if r.Width > 0 {
		elfio.Put(out[r.Offset+r.shift-from:], r.Width, r.value)
	}
}

// extent gives the input bytes that the current relocation covers.
func (r *relocator) extent() (start, end uint64) {
	start, end = r.Offset, r.Offset+uint64(r.Width)
	if r.NewCodeSize > 0 {
		start, end = r.NewCodeOffset, max(end, r.NewCodeOffset+uint64(r.NewCodeSize))
	}
	return start, end
}

func (r *relocator) compute() {
	r.shift, r.value, r.forLoader.Type = 0, 0, 0
	switch {
	case r.Fault == tables.TakenByPrevious || r.Fault == tables.NoFault && r.Formula == 0 && r.NewCodeSize == 0:
		r.outcome = record.Ignored
	case r.Fault != tables.NoFault:
		r.outcome = record.Refused
	case r.cut != nil && !r.followCut():
		r.outcome = record.Dropped
	case r.Traits&tables.Dead != 0:
		r.outcome = record.Tombstone
		if r.File.Object.SectionName(r.Section) == ".debug_ranges" {
			r.value = 1 // there, a pair of zeros would end the list
		}
	default:
		r.evaluate()
	}
}

// followCut finds where the place went, in a section that was not copied whole.
func (r *relocator) followCut() (kept bool) {
	start, end := r.extent()
	piece := r.cut.At(start)
	r.shift = uint64(piece.OutputOffset) - uint64(piece.InputOffset)
	return piece.Written && end <= uint64(piece.InputOffset)+uint64(piece.Size)
}

func (r *relocator) evaluate() {
	im, o, formula := r.im, &r.operands, r.Formula
	o.A, o.P = uint64(r.Addend), r.address+r.Offset+r.shift
	switch {
	case r.Traits&tables.InCut != 0:
		raw := r.File.Object.Symbol(int(r.Entry.Symbol))
		o.S = im.addressAt(im.p.SectionOf(r.File, raw), raw.Value+o.A) - o.A
	case r.Flags&elf.SHF_ALLOC == 0:
		o.S = im.addresses[r.Symbol]
	default:
		o.S = im.value(r.Symbol, r.Traits)
	}
	if formula&arch.L != 0 {
		o.L = im.PLT(r.Symbol)
		if o.L == 0 {
			formula = formula&^arch.L | arch.S // the function is within reach, so the call goes straight to it
		}
	}
	if formula&arch.G != 0 {
		o.G = im.Slot(r.Symbol, r.Slot) - o.GOT
	}
	if formula&arch.Z != 0 {
		o.Z = im.p.Size(r.Symbol)
	}
	r.outcome = record.Applied
	if im.t.MayNeedLoader(&r.Walk) {
		if work := im.t.LoaderWork(r.Symbol, r.Use()); work != tables.NoWork {
			r.leaveToLoader(work, formula)
			return
		}
	}
	r.value = r.sum(formula)
	switch {
	case r.Traits&tables.Unresolved != 0:
		r.outcome = record.Unresolved
	case !r.Fits(r.value) && !(r.Traits&tables.Missing != 0 && formula&arch.MinusP != 0):
		r.outcome = record.Overflowed // but a call to a weak symbol that is absent never runs
	}
}

// leaveToLoader makes the entry that the loader gets. The place holds the addend, where REL needs it.
func (r *relocator) leaveToLoader(work tables.Work, formula arch.Formula) {
	im, o, types := r.im, &r.operands, r.im.p.Arch.DynamicTypes
	r.forLoader = elfio.Reloc{Offset: o.P, Type: r.Type}
	if formula&arch.MinusTP != 0 {
		r.forLoader.Type = types[arch.DynTPOffset]
		if formula&arch.Negated != 0 {
			r.forLoader.Type = types[arch.DynNegatedTPOffset]
		}
	}
	switch work {
	case tables.AddBase:
		r.forLoader.Type = types[arch.DynRelative]
	case tables.RunIFunc:
		r.forLoader.Type, o.S = types[arch.DynIRelative], im.addresses[r.Symbol]
	case tables.AddModule:
		formula = formula&^arch.MinusTP | arch.MinusTLS
	case tables.LookUp:
		r.outcome, r.forLoader.Symbol, r.forLoader.Addend = record.Deferred, im.t.Entry(r.Symbol).Dynamic, r.Addend
		r.value = uint64(elfio.Signed(r.Walk.Code[r.Offset:], r.Width))
		return
	}
	r.value = r.sum(formula)
	r.forLoader.Addend = int64(r.value)
}

// Explain recomputes a section's relocations. Symbols have the IDs of package resolve.
func (im *Image) Explain(f *resolve.File, section int) (list []record.Relocation) {
	id, r := f.SectionID(section), im.newRelocator()
	for r.start(f, section); r.Next(); {
		entry := r.Describe()
		r.terms = &entry.Terms
		switch {
		case !im.kept.Fates[id].Live():
			entry.Outcome = record.Dropped
		case im.t.Objection(&r.Walk) != nil:
			entry.Outcome = record.Refused
		case im.p.Options.Kind == record.Relocatable:
			im.explainCarried(&r.Walk, &entry)
		default:
			r.compute()
			r.explain(&entry, im.l.FileOffset(id))
		}
		list = append(list, entry)
	}
	return list
}

func (r *relocator) explain(entry *record.Relocation, sectionOffset uint64) {
	entry.Outcome = r.outcome
	if r.outcome == record.Ignored || r.outcome == record.Dropped {
		return
	}
	start, end := r.extent()
	entry.Place, entry.Value, entry.Width = r.address+r.Offset+r.shift, r.value, int(r.Width)
	entry.Start, entry.FileOffset, entry.Before = start, sectionOffset+start+r.shift, r.Walk.Code[start:end]
	entry.Rewrite = r.Rewrite
	if r.forLoader.Type != 0 {
		entry.Dynamic = r.im.p.Arch.TypeName(r.forLoader.Type)
	}
	if r.outcome != record.Overflowed {
		entry.After = append([]byte(nil), entry.Before...)
		r.patch(entry.After, start+r.shift)
	}
}

func (r *relocator) sum(formula arch.Formula) uint64 {
	if r.terms != nil {
		*r.terms = formula.Terms(&r.operands)
	}
	return formula.Evaluate(&r.operands)
}
