package sections

import (
	"debug/elf"
	"math"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/ehframe"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/library"
	"glasslink/linker/internal/input/object"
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
	Fates []Fate   // by SectionID
	Rules []RuleID // by SectionID, the rule that sends it to an output section
	// EHFrames holds each object's .eh_frame sections, by the object's index in Program.Objects.
	EHFrames [][]*ehframe.Section
	Notes    Notes

	reached []bool // by global SymbolID, whether live code refers to it; nil without --gc-sections
}

// Select decides the fate of every input section.
func Select(p *resolve.Program, log *report.Log) *Selection {
	s := &Selection{
		Fates: make([]Fate, p.NumSections), Rules: make([]RuleID, p.NumSections),
		EHFrames: make([][]*ehframe.Section, len(p.Objects)),
	}
	problems := make([]*diag.Diagnostic, len(p.Objects))
	parallel.For(len(p.Objects), func(n int) { problems[n] = s.classifyObject(p, n) })
	log.Add(problems...)
	if p.Options.CollectGarbage {
		s.collectGarbage(p, log)
	}
	s.readNotes(p, log)
	return s
}

func (s *Selection) classifyObject(p *resolve.Program, n int) (problem *diag.Diagnostic) {
	f := p.Objects[n]
	for i := 1; i < f.Object.NumSections; i++ {
		id := f.SectionID(i)
		s.Fates[id], s.Rules[id] = classify(p, f, i)
		if s.Fates[id] != EHFrame {
			continue
		}
		if frames, ok := ehframe.Parse(f, i); ok {
			s.EHFrames[n] = append(s.EHFrames[n], frames)
		} else {
			s.Fates[id], problem = Copied, report.New(diag.Caution, "bad-frames", "file", f.Name)
		}
	}
	return problem
}

// classify decides the fate of section i of an object from its header alone.
func classify(p *resolve.Program, f *resolve.File, i int) (Fate, RuleID) {
	h := f.Object.Section(i)
	if IsMetadata(f.Object, h) {
		return Metadata, Orphan
	}
	name := f.Object.NameOf(h)
	switch {
	case f.IsDuplicate(i):
		return Duplicate, Orphan
	case name == PropertyNote, name == StackNote, h.Type == elfio.SectionAddrsig:
		return Consumed, Orphan
	case p.Options.StripDebug && h.Flags&elf.SHF_ALLOC == 0 && IsDebug(name):
		return Stripped, Orphan
	case p.Options.Kind == record.Relocatable: // the final link will decide the rest
		return Copied, RuleFor(name)
	case h.Flags&elfio.FlagExclude != 0, name == ".gnu_debuglink", name == ".note.gnu.build-id" && p.Options.BuildID.Size > 0,
		strings.HasPrefix(name, ".gnu.lto_"), strings.HasPrefix(name, library.WarningPrefix):
		return Consumed, Orphan
	}
	canSplit := h.Type != elf.SHT_NOBITS && h.Size > 0 && h.Size < math.MaxInt32
	isOldList := strings.HasPrefix(name, ".ctors") || strings.HasPrefix(name, ".dtors")
	fate := Copied
	switch {
	case isOldList && isStartFile(f.Path):
		return Copied, Orphan // an old gcc's start files walk these lists themselves
	case !canSplit:
	case isOldList:
		if h.Size%p.Arch.Class.Word() == 0 {
			fate = Reversed
		}
	case name == ".eh_frame":
		fate = EHFrame
	case isMergeable(h) && !f.Object.HasRelocs(i):
		fate = Merged
	}
	return fate, RuleFor(name)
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

func isStartFile(path string) bool {
	name := path[strings.LastIndexByte(path, '/')+1:]
	return strings.HasPrefix(name, "crtbegin") || strings.HasPrefix(name, "crtend")
}
