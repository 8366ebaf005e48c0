package resolve

import (
	"path"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// addIndirectLibraries reads the libraries that libraries need, only to check that the loader will
// find every symbol. Without --copy-dt-needed-entries, they do not become the output's own dependencies.
func (s *scanner) addIndirectLibraries() {
	tried := map[string]bool{}
	for i := 0; i < len(s.loaded); i++ { // the list grows during the loop
		by := s.loaded[i]
		if s.Options.UndefinedInShared == options.Ignore && !by.copyNeeded {
			continue
		}
		for _, soname := range by.Library.Needed {
			if !tried[soname] && s.loadedLibrary(soname) == nil {
				tried[soname] = true
				s.addIndirectLibrary(soname, by)
			}
		}
	}
}

func (s *scanner) addIndirectLibrary(soname string, by *File) {
	f := s.findNeeded(soname, by)
	if f == nil {
		s.log.Add(report.Warning("needed-not-found", "library", soname, "file", by.Name))
		return
	}
	f.copyNeeded = by.copyNeeded
	if f.copyNeeded && s.firstNeededSymbol(f) != None {
		s.addLibrary(f, true, s.filesNamed+1)
	} else if !slices.Contains(s.loaded, f) {
		s.step(record.AddIndirect, f, None, by.ID, 0)
		s.addLibrarySymbols(f)
	}
}

// findNeeded looks in the -rpath-link directories, and then where the loader will. The -L directories play no part.
func (s *scanner) findNeeded(soname string, by *File) *File {
	for _, f := range s.Files {
		if f.Library != nil && (f.Soname == soname || path.Base(f.Path) == soname) {
			return f // it was on the command line, and dropped by --as-needed
		}
	}
	paths := []string{soname}
	if !path.IsAbs(soname) {
		paths = nil
		for _, dir := range s.loaderDirs(by) {
			paths = append(paths, path.Join(dir, soname))
		}
	}
	for _, candidate := range paths {
		data, _ := s.host.ReadFile(candidate)
		if kind, machine, _ := input.Identify(candidate, data); kind == record.SharedFile && machine == s.Arch.Machine {
			return s.open(candidate, data, by, "")
		}
	}
	return nil
}

func (s *scanner) loaderDirs(by *File) []string {
	o := s.Options
	lists := slices.Concat(o.RunPathLink, o.RunPath)
	if len(lists) == 0 {
		lists = append(lists, s.host.Getenv("LD_RUN_PATH"))
	}
	lists = append(lists, s.host.Getenv("LD_LIBRARY_PATH"), by.Library.RunPath)
	origin := path.Dir(by.Path)
	joined := strings.NewReplacer("${ORIGIN}", origin, "$ORIGIN", origin).Replace(strings.Join(lists, ":"))
	return append(strings.FieldsFunc(joined, func(r rune) bool { return r == ':' }), s.defaultDirs()...)
}

// checkMissingLibrary reports an object that uses a library which only another library names.
func (s *scanner) checkMissingLibrary(id SymbolID, f *File) {
	if sym := &s.Globals[id]; sym.State == Undefined && sym.Is(NeededByObject) && sym.File != None {
		s.fail(report.At(report.Error("library-missing", "symbol", sym.Name, "library", f.Name, "soname", f.Soname),
			diag.Place{File: s.FileName(sym.File)}))
	}
}
