package resolve

import (
	"slices"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// checkRequirements reports what is still wrong when all files have been read. An object's undefined
// references are not among it: package relocs reports those, with the places that use them.
func (s *scanner) checkRequirements() {
	for _, r := range s.Options.Required {
		if r.MustDefine && s.Globals[s.Lookup(r.Name)].State.IsUndefined() {
			s.log.Add(report.Error("required-undefined", "symbol", r.Name))
		}
	}
	if !slices.ContainsFunc(s.Files, func(f *File) bool { return f.Kind != record.ScriptFile }) {
		s.fail(report.Error("no-input-files"))
	}
	s.checkLibraryReferences()
	s.warnOfMarkedSymbols()
}

// checkLibraryReferences reports what the libraries need and the loader would not find.
func (s *scanner) checkLibraryReferences() {
	if s.Options.UndefinedInShared == options.Ignore {
		return
	}
	reported := map[SymbolID]bool{}
	for _, f := range s.loaded {
		for i, id := range f.Globals {
			sym, entry := &s.Globals[id], f.Library.Symbol(f.Library.FirstGlobal+i)
			if entry.Section != elfio.Undefined || stateOf(entry) != Undefined || sym.Is(InLibrary|oldVersionInLibrary) || reported[id] || slices.Contains(s.Options.MayBeUndefined, sym.Name) {
				continue
			}
			reported[id] = true
			switch {
			case sym.DefinedHere() && sym.Is(ForcedLocal):
				s.log.Add(report.Error("hidden-needed-by-library", "symbol", sym.Name, "file", s.FileName(sym.File), "library", f.Name))
			case sym.State.IsUndefined():
				s.log.Add(report.At(report.New(s.UndefinedSeverity(), "undefined-reference", "symbol", sym.Name), diag.Place{File: f.Name}))
			}
		}
	}
}

// UndefinedSeverity tells whether an undefined reference that is reported is an error or a warning.
func (p *Program) UndefinedSeverity() diag.Severity {
	if p.Options.WarnUnresolved {
		return diag.Warning
	}
	return diag.Error
}

// warnOfMarkedSymbols passes on the warnings that libraries attach to symbols such as gets.
func (s *scanner) warnOfMarkedSymbols() {
	if len(s.warnings) == 0 || s.Options.Kind == record.Relocatable {
		return
	}
	warned := make([]bool, len(s.Globals))
	for id := range s.warnings {
		warned[id] = true
	}
	for _, f := range s.Objects {
		for i, id := range f.Globals {
			if warned[id] && f.Object.Symbol(f.Object.FirstGlobal+i).Section == elfio.Undefined {
				warned[id] = false
				s.log.Add(report.At(report.Warning("library-warning", "symbol", s.Globals[id].Name, "text", s.warnings[id]), diag.Place{File: f.Name}))
			}
		}
	}
}
