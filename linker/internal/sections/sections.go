// Package sections decides what becomes of each input section: whether it is kept, which output
// section it joins, and whether it is copied whole or cut into pieces first.
package sections

import (
	"debug/elf"
	"math"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/library"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// Fate is what becomes of a section. See record.Fate.
type Fate uint8

// The fates. Those from Copied on are in the output.
const (
	Metadata Fate = iota // symbols, relocations or a group: read, and not content at all
	Consumed
	Duplicate
	Stripped
	Unused
	Copied
	Merged
	EHFrame  // .eh_frame
	Reversed // .ctors or .dtors, which ran backwards, on their way into .init_array or .fini_array
)

// Live tells whether the section is in the output.
func (f Fate) Live() bool { return f >= Copied }

// Selection holds the decisions, by SectionID.
type Selection struct {
	Fates []Fate
	Rules []RuleID
	// Reached tells, by global SymbolID, whether kept code refers to it. It is nil without --gc-sections.
	Reached []bool

	frames [][]*frameSection // by index in Objects
}

// Select decides the fate of every input section.
func Select(p *resolve.Program, log *report.Log) *Selection {
	s := &Selection{
		Fates: make([]Fate, p.NumSections), Rules: make([]RuleID, p.NumSections),
		frames: make([][]*frameSection, len(p.Objects)),
	}
	problems := make([]*diag.Diagnostic, len(p.Objects))
	parallel.For(len(p.Objects), func(n int) {
		f := p.Objects[n]
		for i := 1; i < f.Object.NumSections; i++ {
			id, h := f.SectionID(i), f.Object.Section(i)
			s.Fates[id], s.Rules[id] = classify(p, f, i, h)
			if s.Fates[id] != EHFrame {
				continue
			}
			if frames, ok := parseFrames(f, i); ok {
				s.frames[n] = append(s.frames[n], frames)
			} else {
				s.Fates[id], problems[n] = Copied, report.New(diag.Caution, "bad-frames", "file", f.Name)
			}
		}
	})
	log.Add(problems...)
	if p.Options.CollectGarbage {
		s.collectGarbage(p, log)
	}
	return s
}

func classify(p *resolve.Program, f *resolve.File, i int, h elfio.SectionHeader) (Fate, RuleID) {
	if IsMetadata(f.Object, h) {
		return Metadata, Orphan
	}
	name, final := f.Object.NameOf(h), p.Options.Kind != record.Relocatable
	switch {
	case f.IsDuplicate(i):
		return Duplicate, Orphan
	case name == PropertyNote, name == StackNote, h.Type == elfio.SectionAddrsig:
		return Consumed, Orphan
	case p.Options.StripDebug && h.Flags&elf.SHF_ALLOC == 0 && IsDebug(name):
		return Stripped, Orphan
	case !final:
		return Copied, RuleFor(name)
	case h.Flags&elfio.FlagExclude != 0, name == ".gnu_debuglink", name == ".note.gnu.build-id" && p.Options.BuildID.Size > 0,
		strings.HasPrefix(name, ".gnu.lto_"), strings.HasPrefix(name, library.WarningPrefix):
		return Consumed, Orphan
	}
	rule, word := RuleFor(name), p.Arch.Class.Word()
	canCut := h.Type != elf.SHT_NOBITS && h.Size > 0 && h.Size < math.MaxInt32
	switch {
	case strings.HasPrefix(name, ".ctors") || strings.HasPrefix(name, ".dtors"):
		if isStartFile(f.Path) {
			return Copied, Orphan // an old gcc's start files walk these lists themselves
		} else if canCut && h.Size%word == 0 {
			return Reversed, rule
		}
	case canCut && name == ".eh_frame":
		return EHFrame, rule
	case canCut && isMergeable(h) && !f.Object.HasRelocs(i):
		return Merged, rule
	}
	return Copied, rule
}

// IsMetadata tells whether a section describes the object's other sections, and is not content itself.
func IsMetadata(o *object.File, h elfio.SectionHeader) bool {
	switch h.Type {
	case elf.SHT_NULL, elf.SHT_SYMTAB, elf.SHT_SYMTAB_SHNDX, elf.SHT_REL, elf.SHT_RELA, elf.SHT_GROUP:
		return true
	}
	return h.Type == elf.SHT_STRTAB && h.Flags&elf.SHF_ALLOC == 0 && o.NameOf(h) != ".stabstr"
}

// The sections by which an object tells the linker about itself.
const (
	PropertyNote = ".note.gnu.property"
	StackNote    = ".note.GNU-stack"
)

// IsDebug tells whether a section's name is that of debug information.
func IsDebug(name string) bool {
	return strings.HasPrefix(name, ".debug") || strings.HasPrefix(name, ".stab") || name == ".line"
}

func isStartFile(path string) bool {
	name := path[strings.LastIndexByte(path, '/')+1:]
	return strings.HasPrefix(name, "crtbegin") || strings.HasPrefix(name, "crtend")
}

// OutputName gives the output section that a kept input section joins.
func (s *Selection) OutputName(f *resolve.File, i int) string {
	if rule := s.Rules[f.SectionID(i)]; rule != Orphan {
		return Rules[rule].Output
	}
	return f.Object.SectionName(i)
}

// NonEmptyOrphans gives the names of the outputs that no rule names, and that get any bytes.
func (s *Selection) NonEmptyOrphans(p *resolve.Program) map[string]bool {
	names := map[string]bool{}
	for _, f := range p.Objects {
		for i, fate := range s.Fates[f.FirstSection:][:f.Object.NumSections] {
			if fate.Live() && s.Rules[f.SectionID(i)] == Orphan && f.Object.Section(i).Size > 0 {
				names[f.Object.SectionName(i)] = true
			}
		}
	}
	return names
}

// HasEHFrame tells whether any .eh_frame holds more than the mark that ends the list.
func (s *Selection) HasEHFrame() bool {
	return slices.ContainsFunc(s.frames, func(list []*frameSection) bool {
		return slices.ContainsFunc(list, func(section *frameSection) bool { return section.records[0].cie != isTerminator })
	})
}

// HasContent tells whether any bytes go to one of the outputs that Rules name.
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
