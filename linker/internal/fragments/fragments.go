package fragments

import (
	"sort"

	"glasslink/linker/internal/ehframe"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
)

// Fragment is a run of an input section's bytes that is moved, shared or dropped as one: a string,
// a constant, or a record of .eh_frame.
type Fragment struct {
	InputOffset, Size uint32
	// The output has these bytes at OutputOffset within Section, which may be another file's.
	// Section is None if the output does not have them at all.
	Section      resolve.SectionID
	OutputOffset uint32
	Written      bool // the output's copy of the bytes comes from this fragment
}

// Split is an input section that is not copied whole.
type Split struct {
	Fragments []Fragment // in the order of the input
	Size      uint64     // of what the section adds to the output
	Edits     []Edit
	Gathered  []Gathered // only the first .stabstr has any
	IsStabs   bool       // it is .stab or .stabstr

	reversed bool // its contents move, but its symbols stay
}

// Gathered is a fragment of another input section, which this one writes.
type Gathered struct {
	Fragment
	From resolve.SectionID
}

// Map is the result of the pass: where the fragments of every split section went.
type Map struct {
	Frames []Frame // the records of the output's .eh_frame, in order

	bySection []*Split
}

// Merge shares equal strings and constants, and drops the records of .eh_frame that are not needed.
// numSections counts the input sections and the synthetic ones.
func Merge(p *resolve.Program, selection *sections.Selection, numSections int, frames []*ehframe.Section) *Map {
	m := &Map{bySection: make([]*Split, numSections)}
	parallel.Do(
		func() { m.mergeConstants(p, selection) },
		func() { m.mergeFrames(frames, selection) },
	)
	m.mergeStabs(p, selection)
	for id, fate := range selection.Fates {
		if fate == sections.Reversed {
			m.reverse(p, resolve.SectionID(id))
		}
	}
	return m
}

// reverse turns a list of pointers round. Start-up code ran .ctors from last to first, and runs
// .init_array, which now takes those pointers, from first to last.
func (m *Map) reverse(p *resolve.Program, id resolve.SectionID) {
	f, i := p.SectionFile(id)
	split := &Split{Size: f.Object.Section(i).Size, reversed: true}
	word := uint32(p.Arch.Class.Word())
	for at := uint32(0); uint64(at) < split.Size; at += word {
		split.Fragments = append(split.Fragments, Fragment{
			InputOffset: at, Size: word, Section: id, OutputOffset: uint32(split.Size) - word - at, Written: true,
		})
	}
	m.bySection[id] = split
}

// Of gives a section's fragments, or nil if the section is copied whole.
func (m *Map) Of(id resolve.SectionID) *Split { return m.bySection[id] }

// At gives the last fragment that starts at or before an input offset.
func (s *Split) At(offset uint64) *Fragment {
	after := sort.Search(len(s.Fragments), func(i int) bool { return uint64(s.Fragments[i].InputOffset) > offset })
	return &s.Fragments[max(after-1, 0)]
}

// Locate tells where a byte of an input section went: into which section, and at what offset there.
func (m *Map) Locate(id resolve.SectionID, offset uint64) (resolve.SectionID, uint64) {
	split := m.bySection[id]
	if split == nil || split.reversed {
		return id, offset
	}
	fragment := split.At(offset)
	if fragment.Section == resolve.None {
		return id, uint64(fragment.OutputOffset)
	}
	return fragment.Section, uint64(fragment.OutputOffset) + offset - uint64(fragment.InputOffset)
}
