package layout

import (
	"cmp"
	"debug/elf"
	"maps"
	"math/bits"
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/synthetic"
	"glasslink/linker/record"
)

// run is the sections that one pattern took, which lie end to end in their output section.
type run struct {
	pattern  *script.Pattern // nil for orphans
	sections []resolve.SectionID
	align    uint64 // the strictest among them

	// The script runs several times. If a run starts as it did last time, it need not be gone through again.
	lastStart runStart
	lastEnd   uint64
}

// createOutputSections makes the script's output sections, and gives each what its patterns took.
func (b *builder) createOutputSections() {
	byPattern := b.groupByPattern()
	for _, statement := range b.p.Script.Statements {
		if section, ok := statement.(*script.Section); ok {
			statement = b.newOutput(section)
		}
		b.steps = append(b.steps, statement)
	}
	unused := b.unusedByPattern()
	parallel.For(len(b.all), func(i int) { b.fill(b.all[i], byPattern, unused) })
	b.noteReferences()
	b.applyInserts()
	b.applySectionStarts()
	b.placeOrphans(byPattern[sections.Orphan], unused[sections.Orphan])
	b.finishOutputs()
}

// groupByPattern lists the live sections under the patterns that took them, in the order of their files.
func (b *builder) groupByPattern() [][]resolve.SectionID {
	byPattern := make([][]resolve.SectionID, len(b.p.Script.Patterns))
	syntheticAfter := map[*resolve.File][]synthetic.Kind{}
	for _, kind := range b.synthetic.Loaded() {
		owner := b.synthetic.Candidate(kind).File
		syntheticAfter[owner] = append(syntheticAfter[owner], kind)
	}
	addSynthetic := func(kinds ...synthetic.Kind) {
		for _, kind := range kinds {
			if pattern := b.synthetic.PatternOf(kind); b.selection.Discards(pattern) {
				b.checkDiscarded(kind, pattern)
			} else {
				byPattern[pattern] = append(byPattern[pattern], b.synthetic.ID(kind))
			}
		}
	}
	for _, f := range b.p.Objects {
		made := syntheticAfter[f]
		for i, fate := range b.selection.FatesOf(f) {
			switch id := f.SectionID(i); {
			case fate.Live():
				byPattern[b.selection.Patterns[id]] = append(byPattern[b.selection.Patterns[id]], id)
			case fate != sections.Consumed:
			case f.Object.SectionName(i) == sections.PropertyNote && len(made) > 0 && made[0] == synthetic.PropertyNote:
				addSynthetic(made[0]) // it stands where the file's own note did
				made = made[1:]
			case f.Object.SectionName(i) == sections.StackNote && b.p.Options.OwnScript:
				if pattern := b.selection.Match(b.Candidate(id)); !b.selection.Discards(pattern) {
					byPattern[pattern] = append(byPattern[pattern], id) // see take
				}
			}
		}
		addSynthetic(made...)
	}
	addSynthetic(syntheticAfter[nil]...) // a link with no objects can still have synthetic sections
	return byPattern
}

// checkDiscarded refuses to drop a table that the program's code uses, or that .dynamic tells the loader of.
func (b *builder) checkDiscarded(kind synthetic.Kind, pattern script.PatternID) {
	isUsed := false
	switch kind {
	case synthetic.GOT, synthetic.GOTPLT, synthetic.PLT, synthetic.DirectPLT, synthetic.SecondPLT, synthetic.Copies:
		isUsed = true
	case synthetic.DynSym, synthetic.DynStr, synthetic.SysVHash, synthetic.GNUHash, synthetic.VersionDefinitions, synthetic.VersionIndexes, synthetic.VersionNeeds:
		isUsed = b.keeps(synthetic.Dynamic)
	case synthetic.DynRelocs:
		isUsed = b.keeps(synthetic.Dynamic) && b.keeps(synthetic.Interp)
	}
	if isUsed {
		problem := report.Error("discarded-table", "section", b.synthetic.Get(kind).Name)
		if pattern != sections.Orphan {
			b.p.Script.Patterns[pattern].Blame(problem)
		}
		b.log.Add(problem)
	}
}

func (b *builder) keeps(kind synthetic.Kind) bool {
	return b.synthetic.Has(kind) && !b.selection.Discards(b.synthetic.PatternOf(kind))
}

func (b *builder) unusedByPattern() map[script.PatternID][]synthetic.Section {
	byPattern := map[script.PatternID][]synthetic.Section{}
	for _, s := range b.synthetic.Unused() {
		if pattern := b.selection.Match(sections.Candidate{File: b.synthetic.Host(), Name: s.Name, Flags: s.Flags}); !b.selection.Discards(pattern) {
			byPattern[pattern] = append(byPattern[pattern], s)
		}
	}
	return byPattern
}

func (b *builder) newOutput(statement *script.Section) *OutputSection {
	o := &OutputSection{Name: statement.Name, statement: statement, number: int32(len(b.all) + 1)}
	o.headers, o.isWithdrawn = statement.Headers, b.selection.Withdrawn[statement]
	b.all = append(b.all, o)
	o.isFlat = b.p.Options.Flat
	if !o.isWithdrawn {
		b.byName[o.Name] = append(b.byName[o.Name], o)
	}
	b.chooseRegions(o)
	return o
}

// An output section of the script may come to less than a section of the file:
//
//	takesNothing  it is /DISCARD/, or ONLY_IF_RO or ONLY_IF_RW has withdrawn it
//	!exists       no input section, datum or assignment is in it, so none of its statements runs
//	Empty         it has no bytes, and so gets no header, though it may define symbols
//	isIgnored     it is Empty and defines no symbol, so it does not even align the counter

// takesNothing tells whether the section is one that nothing can be put in.
func (o *OutputSection) takesNothing() bool { return o.isWithdrawn || o.Name == script.Discard }

// noteReferences gives an address to each output section that ADDR or LOADADDR asks about, even if it is empty.
// It also notes a use of SIZEOF_HEADERS, which shows that the script leaves room for the headers.
func (b *builder) noteReferences() {
	for _, statement := range b.steps {
		o, isSection := statement.(*OutputSection)
		if isSection {
			statement = o.statement
		}
		script.Expressions(statement, func(whole *script.Expr) {
			whole.Walk(func(e *script.Expr) {
				b.wantsHeaders = b.wantsHeaders || e.Op == "SIZEOF_HEADERS"
				if asked := b.named(e.Name); asked != nil && (e.Op == "ADDR" || e.Op == "LOADADDR") && (!isSection || o.exists) {
					asked.exists = !asked.takesNothing()
				}
			})
		})
	}
}

// fill goes through an output section's statements, and puts in it what each pattern took.
func (b *builder) fill(o *OutputSection, byPattern [][]resolve.SectionID, unused map[script.PatternID][]synthetic.Section) {
	for _, statement := range o.statement.Body {
		pattern, isPattern := statement.(*script.Pattern)
		if !isPattern {
			o.absorbStatement(statement)
			continue
		}
		r := &run{pattern: pattern}
		o.runs = append(o.runs, r)
		ids := byPattern[pattern.ID]
		b.sort(ids, pattern) // sorting.go
		r.sections = ids[:0]
		for _, id := range ids {
			b.take(o, r, id)
		}
		for _, s := range unused[pattern.ID] {
			o.isNeeded = o.isNeeded || b.selection.Keeps(sections.Candidate{File: b.synthetic.Host(), Name: s.Name, Flags: s.Flags})
			o.absorb(s.Name, elfio.SectionHeader{Type: s.Type, Flags: s.Flags, Align: s.Align, EntrySize: cmp.Or(o.EntrySize, s.EntrySize)})
		}
	}
	for _, r := range o.runs { // KEEP keeps even a section of no bytes
		o.isNeeded = o.isNeeded || slices.ContainsFunc(r.sections, func(id resolve.SectionID) bool {
			return b.selection.Keeps(b.Candidate(id))
		})
	}
	o.exists = o.exists && !o.takesNothing()
}

// take adds a section to the end of a run.
func (b *builder) take(o *OutputSection, r *run, id resolve.SectionID) {
	h := b.header(id)
	name := ""
	if h.Flags&elf.SHF_ALLOC == 0 || !o.hasInput { // no other name matters, and finding one takes time
		name = b.Candidate(id).Name
	}
	o.absorb(name, h)
	if int(id) < b.p.NumSections && !b.selection.Fates[id].Live() {
		return // .note.GNU-stack is not copied, but GNU ld places it like any empty section
	}
	size, align := b.roomFor(id, h, o)
	b.Placements[id] = Placement{Offset: uint64(len(r.sections)), Size: size, output: o.number} // for now, Offset only keeps the order
	b.alignments[id] = uint8(bits.Len64(max(align, 1) - 1))
	r.sections, r.align, o.isNeeded = append(r.sections, id), max(r.align, align), o.isNeeded || size > 0 || b.p.Options.EmitRelocs
}

// orphans gives the run at the end of the section, for those that join it by their name.
func (o *OutputSection) orphans() *run {
	if len(o.runs) == 0 || o.runs[len(o.runs)-1].pattern != nil {
		o.runs = append(o.runs, &run{})
	}
	return o.runs[len(o.runs)-1]
}

// sizeCap is where sizes stop growing, so that sums cannot overflow before they are checked.
const sizeCap = 4 * input.MaxSize

// roomFor gives the size and alignment that a section has in the output.
func (b *builder) roomFor(id resolve.SectionID, h elfio.SectionHeader, o *OutputSection) (size, align uint64) {
	switch split := b.merged.Of(id); {
	case split != nil && split.Size == 0:
		return 0, 1
	case split != nil:
		return split.Size, h.Align
	case o.Name == ".eh_frame" && b.p.Options.Kind == record.Relocatable:
		return h.Size, min(h.Align, 4) // zeros between two records would end the list
	}
	return h.Size, h.Align
}

// header describes an input or synthetic section.
func (b *builder) header(id resolve.SectionID) elfio.SectionHeader {
	kind, isSynthetic := b.synthetic.KindOf(id)
	if !isSynthetic {
		f, i := b.p.SectionFile(id)
		return f.Object.Section(i)
	}
	s := b.synthetic.Get(kind)
	if kind == synthetic.SectionNames {
		s.Size = uint64(len(b.sectionNames))
	} else if kind == synthetic.SymTab {
		s.Size += uint64(len(b.sectionSymbols)) * s.EntrySize
	}
	return elfio.SectionHeader{Type: s.Type, Flags: s.Flags, Align: s.Align, EntrySize: s.EntrySize, Size: s.Size}
}

// Candidate describes an input or synthetic section as the script's patterns see it.
func (l *Layout) Candidate(id resolve.SectionID) sections.Candidate {
	if kind, isSynthetic := l.synthetic.KindOf(id); isSynthetic {
		return l.synthetic.Candidate(kind)
	}
	f, i := l.p.SectionFile(id)
	h := f.Object.Section(i)
	return sections.Candidate{File: f, Name: f.Object.NameOf(h), Flags: h.Flags}
}

// applySectionStarts serves -Ttext and --section-start. A name that the script lacks gets a section at the script's end.
func (b *builder) applySectionStarts() {
	for _, name := range slices.Sorted(maps.Keys(b.p.Options.SectionStarts)) {
		if b.named(name) == nil {
			b.steps = append(b.steps, b.newOutput(&script.Section{Name: name}))
			b.named(name).isOnlyInFlag = true
		}
		o := b.named(name)
		o.Fixed, o.exists = true, !o.takesNothing()
	}
}

// finishOutputs settles what depends on all the contents of an output section, and lists them in order.
func (b *builder) finishOutputs() {
	if text := b.named(".text"); text != nil && text.exists { // whatever is in it, only -N makes .text writable
		text.nature |= readOnly
		if b.p.Options.WritableText {
			text.nature &^= readOnly
		}
	}
	var previous *OutputSection
	for _, step := range b.steps {
		o, ok := step.(*OutputSection)
		if !ok {
			continue
		}
		b.Outputs = append(b.Outputs, o)
		o.Empty = !o.isNeeded || !o.exists
		o.inheritLoadRegion(previous)
		previous = o
		for _, r := range o.runs {
			b.followLinkOrder(r)
		}
		o.listSections()
	}
}

func (o *OutputSection) listSections() {
	for _, r := range o.runs {
		if len(o.Sections) == 0 {
			o.Sections = slices.Clip(r.sections)
		} else {
			o.Sections = append(o.Sections, r.sections...)
		}
	}
}
