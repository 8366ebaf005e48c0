package story

import (
	"cmp"
	"slices"
	"sort"
	"sync"

	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/tables"
	"glasslink/linker/record"
)

// origins tells where each byte of the output came from.
type origins struct {
	*recorder
	inFile func() []*layout.OutputSection // those that take file space, by offset

	// Readers ask about neighbouring bytes, so the last section's runs are kept.
	lock    sync.Mutex
	section resolve.SectionID
	runs    []record.Origin
}

func newOrigins(t *recorder) *origins {
	return &origins{recorder: t, section: resolve.None, inFile: sync.OnceValue(func() []*layout.OutputSection {
		list := slices.DeleteFunc(slices.Clone(t.Layout.Outputs), func(o *layout.OutputSection) bool { return o.FileSize() == 0 })
		slices.SortFunc(list, func(a, b *layout.OutputSection) int { return cmp.Compare(a.Offset, b.Offset) })
		return list
	})}
}

func span(source record.Source, start, end uint64) record.Origin {
	return record.Origin{Start: start, End: end, Source: source, Output: record.None, Section: record.None, Index: record.None, Symbol: record.None}
}

// entryAt gives the run of one entry in a table that starts at start.
func entryAt(source record.Source, offset, start, size uint64) record.Origin {
	index := (offset - start) / size
	origin := span(source, start+index*size, start+(index+1)*size)
	origin.Index = int(index)
	return origin
}

func (o *origins) at(offset uint64) record.Origin {
	class, l := o.Program.Arch.Class, o.Layout
	before := class.HeaderSize() + uint64(len(l.Segments))*class.ProgramHeaderSize()
	switch {
	case offset < class.HeaderSize():
		return span(record.FromELFHeader, 0, class.HeaderSize())
	case offset < before:
		return entryAt(record.FromProgramHeader, offset, class.HeaderSize(), class.ProgramHeaderSize())
	case offset >= l.SectionTable:
		return entryAt(record.FromSectionHeader, offset, l.SectionTable, class.SectionHeaderSize())
	}
	outputs := o.inFile()
	next := sort.Search(len(outputs), func(i int) bool { return outputs[i].Offset+outputs[i].Size > offset })
	if next > 0 {
		before = outputs[next-1].Offset + outputs[next-1].Size
	}
	if next == len(outputs) {
		return span(record.FromFilePadding, before, l.SectionTable)
	}
	origin := span(record.FromFilePadding, before, outputs[next].Offset)
	if offset >= outputs[next].Offset {
		origin = o.within(outputs[next], offset)
	}
	origin.Output = outputID(outputs[next])
	return origin
}

func (o *origins) within(output *layout.OutputSection, offset uint64) record.Origin {
	l, ids := o.Layout, output.Sections
	end := func(id resolve.SectionID) uint64 { return l.FileOffset(id) + l.Placements[id].Size }
	next := sort.Search(len(ids), func(i int) bool { return end(ids[i]) > offset })
	if next == len(ids) {
		return span(record.FromSectionPadding, end(ids[next-1]), output.Offset+output.Size)
	}
	id, start := ids[next], l.FileOffset(ids[next])
	var origin record.Origin
	switch kind := int(id) - o.Program.NumSections; {
	case offset < start:
		origin = span(record.FromSectionPadding, start-uint64(l.Placements[id].Padding), start)
	case kind >= 0:
		origin = o.inSynthetic(tables.Kind(kind), offset, start, end(id))
	default:
		origin = o.inInput(id, offset)
	}
	origin.Section = o.sectionID(id)
	return origin
}

func (o *origins) inSynthetic(kind tables.Kind, offset, start, end uint64) record.Origin {
	size := o.Tables.Made[kind].EntrySize
	if size == 0 || kind == tables.GNUHash {
		return span(record.FromTable, start, end)
	}
	origin := entryAt(record.FromTable, offset, start, size)
	origin.Symbol = o.symbolID(o.Tables.SymbolOf(kind, origin.Index))
	return origin
}

func (o *origins) inInput(id resolve.SectionID, offset uint64) record.Origin {
	o.lock.Lock()
	defer o.lock.Unlock()
	if o.section != id {
		o.section, o.runs = id, overlay(o.copiedRuns(id), o.patchedRuns(id))
	}
	return o.runs[sort.Search(len(o.runs), func(i int) bool { return o.runs[i].End > offset })]
}

// copiedRuns covers a section as it is before relocation.
func (o *origins) copiedRuns(id resolve.SectionID) (runs []record.Origin) {
	start, size, cut := o.Layout.FileOffset(id), o.Layout.Placements[id].Size, o.Fragments.Of(id)
	if cut == nil {
		return []record.Origin{span(record.FromInput, start, start+size)}
	}
	pieces := slices.DeleteFunc(slices.Clone(cut.Fragments), func(p sections.Fragment) bool { return !p.Written })
	slices.SortFunc(pieces, func(a, b sections.Fragment) int { return cmp.Compare(a.OutputOffset, b.OutputOffset) })
	next := start
	pad := func(until uint64) {
		if until > next {
			runs = append(runs, span(record.FromSectionPadding, next, until))
		}
	}
	for _, piece := range pieces {
		copied := span(record.FromInput, start+uint64(piece.OutputOffset), start+uint64(piece.OutputOffset+piece.Size))
		pad(copied.Start)
		copied.InputOffset, next = uint64(piece.InputOffset), copied.End
		runs = append(runs, copied)
	}
	pad(start + size)
	return runs
}

// patchedRuns lists the bytes that were then overwritten, in the order that they were.
func (o *origins) patchedRuns(id resolve.SectionID) (runs []record.Origin) {
	for i, r := range o.relocations(o.sectionID(id)) {
		if len(r.After) > 0 {
			patched := span(record.FromRelocation, r.FileOffset, r.FileOffset+uint64(len(r.After)))
			patched.Index, patched.Symbol, patched.InputOffset = i, r.Symbol, r.Start
			runs = append(runs, patched)
		}
	}
	if o.Selection.Fates[id] != sections.EHFrame {
		return runs
	}
	f, i := o.Program.SectionFile(id)
	for _, piece := range o.Fragments.Of(id).Fragments {
		if start := o.Layout.FileOffset(id) + uint64(piece.OutputOffset); piece.Written {
			edit := span(record.FromEdit, start, start+4)
			if isFDE := piece.Size > 4 && slices.Max(f.Object.Contents(i)[piece.InputOffset+4:][:4]) != 0; isFDE {
				edit.End += 4
			}
			edit.InputOffset = uint64(piece.InputOffset)
			runs = append(runs, edit)
		}
	}
	return runs
}

// overlay lays patches over runs that cover a range, later patches over earlier ones.
func overlay(base, patches []record.Origin) (runs []record.Origin) {
	all, start := slices.Concat(base, patches), base[0].Start
	top := make([]int32, base[len(base)-1].End-start)
	for i, origin := range all {
		for at := origin.Start; at < origin.End; at++ {
			top[at-start] = int32(i)
		}
	}
	for at, i := range top {
		if at == 0 || top[at-1] != i {
			origin := all[i]
			origin.Start, origin.End = start+uint64(at), start+uint64(at)
			origin.InputOffset += origin.Start - all[i].Start
			runs = append(runs, origin)
		}
		runs[len(runs)-1].End++
	}
	return runs
}
