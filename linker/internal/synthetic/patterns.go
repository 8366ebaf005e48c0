package synthetic

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/internal/ehframe"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
)

// A script places synthetic sections as it places any others: by patterns such as *(.got).

// Host gives the object that the synthetic sections count as part of. It is nil if there is no object.
func (s *Sections) Host() *resolve.File {
	if len(s.p.Libraries) > 0 && len(s.p.Objects) > 0 {
		return s.p.Objects[0]
	}
	return s.selection.Notes.FirstFile
}

// Candidate describes a synthetic section to the script's patterns, by the name that GNU ld has for it.
func (s *Sections) Candidate(kind Kind) sections.Candidate {
	section := &s.all[kind]
	c := sections.Candidate{File: cmp.Or(section.Owner, s.Host()), Name: section.Name, Flags: section.Flags}
	if kind == PropertyNote {
		c.File = s.selection.Notes.FirstFile
	} else if kind == BuildID && len(s.p.Objects) > 0 {
		c.File = s.p.Objects[0]
	} else if kind == EHFrameHeader && !section.IsEmpty() { // it counts as part of the first object that it describes
		c.File = s.p.Objects[slices.IndexFunc(s.selection.EHFrames, func(list []*ehframe.Section) bool { return len(list) > 0 })]
	}
	if (kind == PLT || kind == PLTRelocs) && !s.p.Dynamic { // they serve only IFUNCs
		c.Name = strings.Replace(c.Name, "plt", "iplt", 1)
	}
	return c
}

// PatternOf gives the pattern that takes a synthetic section.
func (s *Sections) PatternOf(kind Kind) script.PatternID {
	c := s.Candidate(kind)
	pattern := s.selection.Match(c)
	if kind == DynRelocs && pattern == sections.Orphan { // GNU ld makes it of several parts, and scripts name those
		c.Name = strings.Replace(c.Name, "dyn", "got", 1)
		return s.selection.Match(c)
	}
	return pattern
}

// OrphanName gives the output section that a synthetic section joins if no pattern takes it.
func (s *Sections) OrphanName(kind Kind) string {
	if s.all[kind].Owner != nil { // a block of COMMONs
		return map[string]string{"COMMON": ".bss", ".tcommon": ".tbss", "LARGE_COMMON": ".lbss"}[s.all[kind].Name]
	} else if kind == PLTRelocs && !s.p.Dynamic {
		return s.relocTable(".dyn", 0).Name
	}
	return s.Candidate(kind).Name
}

// Unused describes the tables that GNU ld makes in every link, where this link has no use for them.
// They have no bytes, but an output section that names one still takes on its alignment and permissions.
func (s *Sections) Unused() (list []Section) {
	if s.p.Options.Flat {
		return nil
	}
	add := func(isUsed bool, section Section, flags elf.SectionFlag) {
		if !isUsed {
			section.Flags = flags
			list = append(list, section)
		}
	}
	table := func(name string) Section { return Section{Name: name, Type: elf.SHT_PROGBITS, Align: s.word} }
	hasIFuncs := !s.p.Dynamic && s.Has(PLT)
	add(s.Has(DynRelocs), s.relocTable(".got", 0), readOnly)
	add(s.Has(GOT), table(".got"), writable)
	add(s.Has(GOTPLT), table(".got.plt"), writable)
	if !s.p.Options.PIC() {
		add(hasIFuncs, Section{Name: ".iplt", Type: elf.SHT_PROGBITS}, executable)
		add(hasIFuncs, s.relocTable(".iplt", 0), readOnly)
		add(false, table(".igot.plt"), writable)
	}
	return list
}

// gnuOrder is the order in which GNU ld makes the sections. It shows where one pattern takes several, and among orphans.
var gnuOrder = []Kind{
	PropertyNote, Interp, VersionDefinitions, VersionIndexes, VersionNeeds, DynSym, DynStr, Dynamic, SysVHash, GNUHash,
	PLT, PLTRelocs, DynRelocs, GOT, GOTPLT, Copies, ReadOnlyCopies,
}

// Loaded lists the synthetic sections that the script places, in order. The others are tables such as .symtab.
func (s *Sections) Loaded() []Kind {
	kinds := slices.Clone(gnuOrder)
	for kind := range s.Count() {
		if !slices.Contains(gnuOrder, kind) {
			kinds = append(kinds, kind)
		}
	}
	return slices.DeleteFunc(kinds, func(kind Kind) bool { return s.all[kind].Flags&elf.SHF_ALLOC == 0 || s.all[kind].IsEmpty() })
}
