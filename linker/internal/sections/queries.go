package sections

import (
	"math/bits"
	"slices"

	"glasslink/linker/internal/ehframe"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/resolve"
)

// FatesOf gives the fates of an object's sections, by their indexes in the object.
func (s *Selection) FatesOf(f *resolve.File) []Fate {
	return s.Fates[f.FirstSection:][:f.Object.NumSections]
}

// Match gives the first pattern of the script that covers a section, or Orphan.
func (s *Selection) Match(c Candidate) script.PatternID { return s.patterns.first(c) }

// Keeps tells whether any pattern with KEEP covers a section. It need not be the one that takes it.
func (s *Selection) Keeps(c Candidate) bool { return s.kept.first(c) != Orphan }

// Discards tells whether what a pattern takes is left out of the link.
func (s *Selection) Discards(pattern script.PatternID) bool {
	if pattern == Orphan {
		return s.p.Options.Orphans == options.DiscardOrphans
	}
	return s.p.Script.Patterns[pattern].Output.Name == script.Discard
}

// KeepsAlignment tells whether a live section is sure to get the alignment that it asks for, which SUBALIGN can overrule.
func (s *Selection) KeepsAlignment(id resolve.SectionID) bool {
	return s.Patterns[id] == Orphan || s.p.Script.Patterns[s.Patterns[id]].Output.SubAlign == nil
}

// NeverAssigns tells whether all of a symbol's assignments are in output sections that are not made.
func (s *Selection) NeverAssigns(d *resolve.LinkerSymbol) bool {
	return len(d.Within) > 0 && !slices.ContainsFunc(d.Within, func(section *script.Section) bool {
		return section == nil || !s.Withdrawn[section] && section.Name != script.Discard
	})
}

// OutputName gives the output section that a live input section joins.
func (s *Selection) OutputName(f *resolve.File, i int) string {
	if pattern := s.Patterns[f.SectionID(i)]; pattern != Orphan {
		return s.p.Script.Patterns[pattern].Output.Name
	}
	return f.Object.SectionName(i)
}

// NonEmptyOrphans gives the names of the output sections that the script does not name and that get any bytes.
func (s *Selection) NonEmptyOrphans(p *resolve.Program) map[string]bool {
	names := map[string]bool{}
	for _, f := range p.Objects {
		for i, fate := range s.FatesOf(f) {
			if fate.Live() && s.Patterns[f.SectionID(i)] == Orphan && f.Object.Section(i).Size > 0 {
				names[f.Object.SectionName(i)] = true
			}
		}
	}
	return names
}

// HasContent tells whether any input bytes go to the output section of a name.
func (s *Selection) HasContent(p *resolve.Program, output string) bool {
	wanted := make([]bool, len(p.Script.Patterns))
	for id, pattern := range p.Script.Patterns {
		wanted[id] = pattern == nil && p.Options.OwnScript || pattern != nil && pattern.Output.Name == output
	}
	for id, pattern := range s.Patterns {
		if wanted[pattern] && s.Fates[id].Live() {
			if f, i := p.SectionFile(resolve.SectionID(id)); f.Object.Section(i).Size > 0 && s.OutputName(f, i) == output {
				return true
			}
		}
	}
	return false
}

// HasEHFrame tells whether any .eh_frame holds more than the terminator that ends the list.
func (s *Selection) HasEHFrame() bool {
	hasRecords := func(section *ehframe.Section) bool { return section.Records[0].CIE != ehframe.IsTerminator }
	return slices.ContainsFunc(s.EHFrames, func(list []*ehframe.Section) bool { return slices.ContainsFunc(list, hasRecords) })
}

// FrameAlign gives the alignment that the script asks for .eh_frame, if that is a plain number, or 0.
// GNU ld pads each file's records to it.
func (s *Selection) FrameAlign() (align uint64) {
	for _, statement := range s.p.Script.Statements {
		if section, ok := statement.(*script.Section); ok && section.Name == ".eh_frame" && !s.Withdrawn[section] {
			align = max(align, LiteralAlign(section.Align), LiteralAlign(section.SubAlign))
		}
	}
	return align
}

// LiteralAlign reads an ALIGN that is needed before the script can be run. It gives 0 unless that is a plain number.
func LiteralAlign(e *script.Expr) uint64 {
	const largest = 1 << 16
	if e == nil || e.Op != script.OpNumber || e.Number > largest {
		return 0
	}
	return 1 << bits.Len64(max(e.Number, 1)-1)
}

// DescribesLiveCode tells whether a record of .eh_frame is an FDE whose function is in the output.
func (s *Selection) DescribesLiveCode(section *ehframe.Section, r *ehframe.Record) bool {
	return r.Function != resolve.None && (section.File == nil || s.Fates[r.Function].Live())
}

// LiveGroups lists an object's section groups that are in the output.
func (s *Selection) LiveGroups(f *resolve.File) (live []object.Group) {
	for _, g := range f.Object.Groups {
		if g.Len() > 0 && s.Fates[f.SectionID(g.Member(0))].Live() {
			live = append(live, g)
		}
	}
	return live
}
