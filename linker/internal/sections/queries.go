package sections

import (
	"math"
	"slices"

	"glasslink/linker/internal/ehframe"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/internal/resolve"
)

// FatesOf gives the fates of an object's sections, by their indexes in the object.
func (s *Selection) FatesOf(f *resolve.File) []Fate {
	return s.Fates[f.FirstSection:][:f.Object.NumSections]
}

// OutputName gives the output section that a live input section joins.
func (s *Selection) OutputName(f *resolve.File, i int) string {
	if rule := s.Rules[f.SectionID(i)]; rule != Orphan {
		return Rules[rule].Output
	}
	return f.Object.SectionName(i)
}

// NonEmptyOrphans gives the names of the output sections that no rule names and that get any bytes.
func (s *Selection) NonEmptyOrphans(p *resolve.Program) map[string]bool {
	names := map[string]bool{}
	for _, f := range p.Objects {
		for i, fate := range s.FatesOf(f) {
			if fate.Live() && s.Rules[f.SectionID(i)] == Orphan && f.Object.Section(i).Size > 0 {
				names[f.Object.SectionName(i)] = true
			}
		}
	}
	return names
}

// HasContent tells whether any bytes go to one of the output sections that Rules name.
func (s *Selection) HasContent(p *resolve.Program, output string) bool {
	var wanted [math.MaxUint8 + 1]bool
	for id, rule := range Rules {
		wanted[id] = rule.Output == output
	}
	for id, rule := range s.Rules {
		if wanted[rule] && s.Fates[id].Live() {
			if f, i := p.SectionFile(resolve.SectionID(id)); f.Object.Section(i).Size > 0 {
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
