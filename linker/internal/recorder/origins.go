package recorder

import (
	"cmp"
	"slices"
	"sort"
	"sync"

	"glasslink/linker/internal/fragments"
	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/synthetic"
	"glasslink/linker/record"
)

// origins tells where each byte of the output came from.
type origins struct {
	*recorder
	inFile func() []*layout.OutputSection // those that take file space, by offset

	// Readers ask about neighbouring bytes, so the spans of the last section asked about are cached.
	lock    sync.Mutex
	section resolve.SectionID
	spans   []record.Origin
}

func newOrigins(r *recorder) *origins {
	return &origins{recorder: r, section: resolve.None, inFile: sync.OnceValue(func() []*layout.OutputSection {
		list := slices.DeleteFunc(slices.Clone(r.Layout.Outputs), func(o *layout.OutputSection) bool { return o.FileSize() == 0 })
		slices.SortFunc(list, func(a, b *layout.OutputSection) int { return cmp.Compare(a.Offset, b.Offset) })
		return list
	})}
}

func span(source record.Source, start, end uint64) record.Origin {
	return record.Origin{Start: start, End: end, Source: source, Output: record.None, Section: record.None, Index: record.None, Symbol: record.None}
}

// entryAt gives the span of one entry in a table that starts at start.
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
	case o.Flat:
		before = 0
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
	if output.Compressed != nil {
		return span(record.FromCompression, output.Offset, output.Offset+output.Size)
	}
	l, ids := o.Layout, output.Sections
	end := func(id resolve.SectionID) uint64 { return l.FileOffset(id) + l.Placements[id].Size }
	next := sort.Search(len(ids), func(i int) bool { return end(ids[i]) > offset })
	if origin, ok := writtenAt(output, offset); ok {
		return origin
	}
	id, start := ids[next], l.FileOffset(ids[next])
	var origin record.Origin
	switch kind, isSynthetic := o.Synthetic.KindOf(id); {
	case offset < start:
		origin = span(record.FromSectionPadding, start-uint64(l.Placements[id].Padding), start)
	case isSynthetic:
		origin = o.inSynthetic(kind, offset, start, end(id))
	default:
		origin = o.inInput(id, offset)
	}
	if origin.Section == record.None {
		origin.Section = o.sectionID(id)
	}
	return origin
}

// writtenAt finds a byte among those that the script made.
func writtenAt(output *layout.OutputSection, offset uint64) (_ record.Origin, ok bool) {
	list := output.Written
	i := sort.Search(len(list), func(i int) bool { return output.Offset+list[i].Offset+list[i].Size > offset })
	if i == len(list) || output.Offset+list[i].Offset > offset {
		return record.Origin{}, false
	}
	origin := span(record.FromScript, output.Offset+list[i].Offset, output.Offset+list[i].Offset+list[i].Size)
	origin.Index = list[i].Step
	return origin, true
}

func (o *origins) inSynthetic(kind synthetic.Kind, offset, start, end uint64) record.Origin {
	size := o.Synthetic.Get(kind).EntrySize
	if size == 0 || kind == synthetic.GNUHash {
		return span(record.FromTable, start, end)
	}
	origin := entryAt(record.FromTable, offset, start, size)
	index := origin.Index
	if kind == synthetic.SymTab {
		index = max(index-len(o.Layout.SectionSymbols()), 0)
	}
	origin.Symbol = o.symbolID(o.Synthetic.SymbolAt(kind, index))
	return origin
}

func (o *origins) inInput(id resolve.SectionID, offset uint64) record.Origin {
	o.lock.Lock()
	defer o.lock.Unlock()
	if o.section != id {
		o.section, o.spans = id, overlay(o.copiedSpans(id), o.patchedSpans(id))
	}
	return o.spans[sort.Search(len(o.spans), func(i int) bool { return o.spans[i].End > offset })]
}

// copiedRuns covers a section as it is before relocation.
func (o *origins) copiedSpans(id resolve.SectionID) (spans []record.Origin) {
	start, size, split := o.Layout.FileOffset(id), o.Layout.Placements[id].Size, o.Fragments.Of(id)
	if split == nil {
		return []record.Origin{span(record.FromInput, start, start+size)}
	}
	written := slices.DeleteFunc(slices.Clone(split.Fragments), func(f fragments.Fragment) bool { return !f.Written })
	slices.SortFunc(written, func(a, b fragments.Fragment) int { return cmp.Compare(a.OutputOffset, b.OutputOffset) })
	next := start
	pad := func(until uint64) {
		if until > next {
			spans = append(spans, span(record.FromSectionPadding, next, until))
		}
	}
	for _, fragment := range written {
		copied := span(record.FromInput, start+uint64(fragment.OutputOffset), start+uint64(fragment.OutputOffset+fragment.Size))
		pad(copied.Start)
		copied.InputOffset, next = uint64(fragment.InputOffset), copied.End
		spans = append(spans, copied)
	}
	for _, g := range split.Gathered { // these follow the section's own
		copied := span(record.FromInput, next, next+uint64(g.Size))
		copied.Section, copied.InputOffset, next = o.sectionID(g.From), uint64(g.InputOffset), copied.End
		spans = append(spans, copied)
	}
	pad(start + size)
	return spans
}

// patchedRuns lists the bytes that were then overwritten, in the order that they were.
func (o *origins) patchedSpans(id resolve.SectionID) (spans []record.Origin) {
	if split := o.Fragments.Of(id); split != nil {
		for _, edit := range split.Edits {
			start := o.Layout.FileOffset(id) + uint64(edit.Offset)
			spans = append(spans, span(record.FromEdit, start, start+uint64(edit.Width)))
		}
	}
	for i, r := range o.relocations(o.sectionID(id)) {
		if len(r.After) > 0 {
			patched := span(record.FromRelocation, r.FileOffset, r.FileOffset+uint64(len(r.After)))
			patched.Index, patched.Symbol, patched.InputOffset = i, r.Symbol, r.Start
			spans = append(spans, patched)
		}
	}
	if o.Selection.Fates[id] != sections.EHFrame {
		return spans
	}
	f, i := o.Program.SectionFile(id)
	for _, fragment := range o.Fragments.Of(id).Fragments {
		if start := o.Layout.FileOffset(id) + uint64(fragment.OutputOffset); fragment.Written {
			edit := span(record.FromEdit, start, start+4)
			if isFDE := fragment.Size > 4 && slices.Max(f.Object.Contents(i)[fragment.InputOffset+4:][:4]) != 0; isFDE {
				edit.End += 4
			}
			edit.InputOffset = uint64(fragment.InputOffset)
			spans = append(spans, edit)
		}
	}
	return spans
}

// overlay lays patches over spans that cover a range, later patches over earlier ones.
func overlay(base, patches []record.Origin) (spans []record.Origin) {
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
			spans = append(spans, origin)
		}
		spans[len(spans)-1].End++
	}
	return spans
}
