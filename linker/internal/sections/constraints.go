package sections

import (
	"debug/elf"
	"slices"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/resolve"
)

// An output section marked ONLY_IF_RO exists only if all that it would take is read-only, and one marked
// ONLY_IF_RW only if something is writable. The default script lists .eh_frame once in each way.
//
// Writable sections are the rare case. So the pass starts by withdrawing every ONLY_IF_RW section, and
// comes here only if a writable section then matches a pattern of either kind.

// withdrawWritable makes that first guess.
func (s *Selection) withdrawWritable(p *resolve.Program) {
	s.Withdrawn = map[*script.Section]bool{}
	for _, section := range constrainedSections(p) {
		s.Withdrawn[section] = section.Constraint == script.OnlyIfWritable
	}
	s.constrained = newIndex(p.Script.Patterns, func(pattern *script.Pattern) bool { return pattern.Output.Constraint != script.Unconstrained })
	s.patterns = newIndex(p.Script.Patterns, func(*script.Pattern) bool { return true })
	s.patterns.withdrawn = s.Withdrawn
}

// isContested tells whether a section could upset the guess.
func (s *Selection) isContested(c Candidate) bool {
	return c.Flags&elf.SHF_WRITE != 0 && s.constrained.first(c) != Orphan
}

// applyConstraints settles each such section in turn. What a withdrawn one would have taken is free for later patterns.
func (s *Selection) applyConstraints(p *resolve.Program, contested []Candidate) {
	clear(s.Withdrawn)
	for _, section := range constrainedSections(p) {
		takesWritable := slices.ContainsFunc(contested, func(c Candidate) bool {
			id := s.patterns.first(c)
			return id != Orphan && p.Script.Patterns[id].Output == section
		})
		s.Withdrawn[section] = takesWritable != (section.Constraint == script.OnlyIfWritable)
	}
}

func constrainedSections(p *resolve.Program) (list []*script.Section) {
	for _, statement := range p.Script.Statements {
		if section, ok := statement.(*script.Section); ok && section.Constraint != script.Unconstrained {
			list = append(list, section)
		}
	}
	return list
}
