package sections

import (
	"debug/elf"
	"math"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/ehframe"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/library"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// Fate is what becomes of an input section.
type Fate uint8

const (
	// These are not in the output.
	Metadata  Fate = iota // symbols, relocations or a group: the linker reads it, and writes its own
	Consumed              // a message to the linker, such as .note.GNU-stack
	Duplicate             // in a COMDAT group of which an earlier file's copy was kept
	Stripped              // debug information, under -s or -S
	Unused                // found unreachable by --gc-sections
	Discarded             // sent to /DISCARD/ by the script

	// These are live, which means in the output.
	Copied   // copied whole
	Merged   // strings or constants, of which equal ones are shared
	EHFrame  // .eh_frame, of which only the records for live code are copied
	Reversed // .ctors or .dtors, turned round on its way into .init_array or .fini_array
)

// Live tells whether the section is in the output.
func (f Fate) Live() bool { return f >= Copied }

// Selection is the result of the pass.
type Selection struct {
	Fates     []Fate                   // by SectionID
	Patterns  []script.PatternID       // by SectionID, the script's pattern that takes it
	Withdrawn map[*script.Section]bool // the output sections whose ONLY_IF_RO or ONLY_IF_RW does not hold
	// EHFrames holds each object's .eh_frame sections, by the object's index in Program.Objects.
	EHFrames [][]*ehframe.Section
	HasStabs []bool // by the same index
	Notes    Notes

	p                           *resolve.Program
	patterns, constrained, kept *index
	edges                       *Edges // nil without --gc-sections
	reached                     []bool // by global SymbolID, whether live code refers to it; nil without --gc-sections
	writable                    []bool // by SectionID, whether its output section is; nil if the section's own flags tell
}

// Select decides the fate of every input section.
func Select(p *resolve.Program, log *report.Log) *Selection {
	s := &Selection{
		p: p, Fates: make([]Fate, p.NumSections), Patterns: make([]script.PatternID, p.NumSections),
		EHFrames: make([][]*ehframe.Section, len(p.Objects)), HasStabs: make([]bool, len(p.Objects)),
	}
	s.withdrawWritable(p) // constraints.go
	problems, contested := s.classifyAll()
	if len(contested) > 0 {
		s.applyConstraints(p, contested)
		problems, _ = s.classifyAll()
	}
	log.Add(problems...)
	s.kept = newIndex(p.Script.Patterns, func(pattern *script.Pattern) bool { return pattern.Keep })
	if p.Options.CollectGarbage {
		s.collectGarbage(p, log)
	}
	s.dropStrayFrames()
	s.findWritable() // writable.go
	s.readNotes(p, log)
	return s
}

func (s *Selection) classifyAll() ([]*diag.Diagnostic, []Candidate) {
	problems, contested := make([]*diag.Diagnostic, len(s.p.Objects)), make([][]Candidate, len(s.p.Objects))
	parallel.For(len(s.p.Objects), func(n int) { problems[n], contested[n] = s.classifyObject(n) })
	return problems, slices.Concat(contested...)
}

func (s *Selection) classifyObject(n int) (problem *diag.Diagnostic, contested []Candidate) {
	f := s.p.Objects[n]
	s.EHFrames[n] = nil
	for i := 1; i < f.Object.NumSections; i++ {
		id, h := f.SectionID(i), f.Object.Section(i)
		if IsMetadata(f.Object, h) {
			continue
		}
		c := Candidate{f, f.Object.NameOf(h), h.Flags}
		if fate, isOut := s.leaveOut(c, h, i); isOut {
			s.Fates[id] = fate
			continue
		}
		if s.isContested(c) {
			contested = append(contested, c)
		}
		s.Patterns[id] = s.Match(c)
		if c.Name == ".stab" {
			s.HasStabs[n] = true
		}
		s.Fates[id] = s.classify(c, h, i)
		if s.Fates[id] != EHFrame {
			continue
		}
		if frames, ok := ehframe.Parse(f, i); ok {
			s.EHFrames[n] = append(s.EHFrames[n], frames)
		} else {
			s.Fates[id], problem = Copied, report.New(diag.Caution, "bad-frames", "file", f.Name)
		}
	}
	return problem, contested
}

// leaveOut finds the sections that the script is not even asked about.
func (s *Selection) leaveOut(c Candidate, h elfio.SectionHeader, i int) (_ Fate, isOut bool) {
	switch o := s.p.Options; {
	case c.File.IsDuplicate(i):
		return Duplicate, true
	case c.Name == PropertyNote && !o.Flat, c.Name == StackNote, h.Type == elfio.SectionAddrsig:
		return Consumed, true
	case o.StripDebug && h.Flags&elf.SHF_ALLOC == 0 && IsDebug(c.Name):
		return Stripped, true
	case o.Kind == record.Relocatable: // the final link will decide the rest
		return 0, false
	default:
		return Consumed, h.Flags&elfio.FlagExclude != 0 || c.Name == ".note.gnu.build-id" && o.BuildID.Size > 0 || strings.HasPrefix(c.Name, library.WarningPrefix)
	}
}

// classify decides the fate of section i of an object, once its pattern is known.
func (s *Selection) classify(c Candidate, h elfio.SectionHeader, i int) Fate {
	o, pattern := s.p.Options, s.Patterns[c.File.SectionID(i)]
	isOldList := strings.HasPrefix(c.Name, ".ctors") || strings.HasPrefix(c.Name, ".dtors")
	switch {
	case s.Discards(pattern):
		return Discarded
	case o.Kind == record.Relocatable, o.Flat: // GNU ld shares and edits nothing in these
	case h.Type == elf.SHT_NOBITS || h.Size == 0 || h.Size >= math.MaxInt32:
	case isOldList:
		if output := s.OutputName(c.File, i); (output == ".init_array" || output == ".fini_array") && h.Size%s.p.Arch.Class.Word() == 0 {
			return Reversed
		}
	case c.Name == ".eh_frame":
		return EHFrame
	case isMergeable(h) && !c.File.Object.HasRelocs(i):
		return Merged
	}
	return Copied
}

// dropStrayFrames forgets the records of each .eh_frame that was collected. It does the same for one that the
// script sends into a section of another name, which is then copied whole.
func (s *Selection) dropStrayFrames() {
	for n, f := range s.p.Objects {
		s.EHFrames[n] = slices.DeleteFunc(s.EHFrames[n], func(frames *ehframe.Section) bool {
			if s.Fates[frames.ID] == EHFrame && s.OutputName(f, int(frames.ID-f.FirstSection)) != ".eh_frame" {
				s.Fates[frames.ID] = Copied
			}
			return s.Fates[frames.ID] != EHFrame
		})
	}
}

// isMergeable tells whether a section is marked SHF_MERGE, and can be split without misaligning its entries.
func isMergeable(h elfio.SectionHeader) bool {
	align := max(h.Align, 1)
	if h.Flags&elf.SHF_MERGE == 0 || h.EntrySize == 0 || h.Size%h.EntrySize != 0 {
		return false
	}
	if h.EntrySize < align {
		return h.Flags&elf.SHF_STRINGS != 0 && h.EntrySize&(h.EntrySize-1) == 0
	}
	return h.EntrySize%align == 0
}

// IsMetadata tells whether a section describes the object's other sections, and is not content itself.
func IsMetadata(o *object.File, h elfio.SectionHeader) bool {
	switch h.Type {
	case elf.SHT_NULL, elf.SHT_SYMTAB, elf.SHT_SYMTAB_SHNDX, elf.SHT_REL, elf.SHT_RELA, elf.SHT_GROUP:
		return true
	}
	return h.Type == elf.SHT_STRTAB && h.Flags&elf.SHF_ALLOC == 0 && o.NameOf(h) != ".stabstr"
}

// IsDebug tells whether a section's name is that of debug information.
func IsDebug(name string) bool {
	return strings.HasPrefix(name, ".debug") || strings.HasPrefix(name, ".stab") || name == ".line"
}
