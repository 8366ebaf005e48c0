package sections

import (
	"debug/elf"
	"slices"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/resolve"
)

// The loader can patch a place only if its output section is writable. A script can make that differ from
// what the input section asks for, and the scan of relocations must know before the layout is made.

// EndsUpWritable tells whether a live section, which has these flags, goes into a writable output section.
func (s *Selection) EndsUpWritable(f *resolve.File, i int, flags elf.SectionFlag) bool {
	if s.writable == nil {
		return flags&elf.SHF_WRITE != 0
	}
	return s.writable[f.SectionID(i)]
}

// findWritable follows the rules of package layout: one writable member makes an output section writable,
// unless that is READONLY or is .text. It spares the links that have no loader or only the default script.
func (s *Selection) findWritable() {
	p := s.p
	isUsers := func(pattern *script.Pattern) bool { return !pattern.Source.BuiltIn }
	if !p.Dynamic || !p.Options.OwnScript && !slices.ContainsFunc(p.Script.Patterns[Orphan+1:], isUsers) {
		return
	}
	outputOf, hasWritable := s.outputFinder(), map[*script.Section]bool{}
	for _, name := range []string{".got", ".got.plt", ".dynamic"} { // the linker adds these
		hasWritable[outputOf(s.Match(Candidate{Name: name, Flags: elf.SHF_ALLOC | elf.SHF_WRITE}), name)] = true
	}
	outputs := make([]*script.Section, p.NumSections)
	for _, f := range p.Objects {
		for i, fate := range s.FatesOf(f) {
			if id, h := f.SectionID(i), f.Object.Section(i); fate.Live() {
				outputs[id] = outputOf(s.Patterns[id], f.Object.NameOf(h))
				if h.Flags&elf.SHF_WRITE != 0 {
					hasWritable[outputs[id]] = true
				}
			}
		}
	}
	s.writable = make([]bool, p.NumSections)
	for id, output := range outputs {
		switch {
		case output == nil:
		case output.Name == ".text":
			s.writable[id] = p.Options.WritableText
		default:
			s.writable[id] = hasWritable[output] && !output.ReadOnly
		}
	}
}

// outputFinder gives a function that finds a section's output section, from its pattern and its name.
// An orphan joins the first of its own name, which is made up if the script has none.
func (s *Selection) outputFinder() func(script.PatternID, string) *script.Section {
	byName := map[string]*script.Section{}
	for _, statement := range slices.Backward(s.p.Script.Statements) {
		if section, ok := statement.(*script.Section); ok && !s.Withdrawn[section] {
			byName[section.Name] = section
		}
	}
	return func(pattern script.PatternID, name string) *script.Section {
		if pattern != Orphan {
			return s.p.Script.Patterns[pattern].Output
		}
		if byName[name] == nil {
			byName[name] = &script.Section{Name: name}
		}
		return byName[name]
	}
}
