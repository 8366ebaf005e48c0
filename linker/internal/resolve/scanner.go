package resolve

import (
	"strconv"

	"glasslink/linker/diag"
	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// Host is the world outside the linker.
type Host struct {
	ReadFile func(path string) ([]byte, error)
	SameFile func(a, b string) bool
	Getenv   func(name string) string
}

// scanner is a Program under construction.
type scanner struct {
	*Program
	host Host
	log  *report.Log

	arg            int // the index in Args of the word being dealt with
	undefinedAdded int // how many names have joined U; if it has not changed, no archive has more to give

	// For finding files.
	searchDirs  []string
	opened      map[string]*File // archives and libraries, by path
	filesNamed  int
	readsBinary bool         // -b binary is in force
	ahead       readingAhead // readahead.go

	// For the limits on input.
	scripts   int
	repeats   map[string]int
	abandoned bool // a limit was passed, so nothing more is read

	scriptState // scripts.go

	// For what is settled when all files have been read.
	lost      []lostDefinition
	versioned []SymbolID          // each name@V that an object mentions
	warnings  map[SymbolID]string // what to tell whoever uses a symbol

	wraps       map[SymbolID]SymbolID  // what a reference means under --wrap
	debugGroups map[SymbolID]SectionID // by signature, the kept group's debug section
}

func newScanner(o *options.Options, a *arch.Arch, host Host, wantsJournal bool, log *report.Log) *scanner {
	p := &Program{
		Options: o, Arch: a, Entry: o.Entry, Complete: true,
		Script: &script.Layout{Patterns: []*script.Pattern{nil}}, Assignments: map[*script.Assignment]SymbolID{},
		Commons: map[SymbolID]CommonBlock{}, KeptCopies: map[SectionID]SectionID{}, names: newNameTable(),
	}
	if wantsJournal {
		p.Journal = &Journal{}
	}
	return &scanner{
		Program: p, host: host, log: log, arg: None,
		opened: map[string]*File{}, repeats: map[string]int{}, warnings: map[SymbolID]string{},
		wraps: map[SymbolID]SymbolID{}, debugGroups: map[SymbolID]SectionID{},
	}
}

// applyFlags applies the flags that act before any file is read.
func (s *scanner) applyFlags() {
	o := s.Options
	s.chooseScript()
	for _, dir := range o.SearchDirs {
		s.searchDirs = append(s.searchDirs, s.Options.UnderSysroot(dir))
	}
	s.searchDirs = append(s.searchDirs, s.defaultDirs()...)
	for _, name := range o.Traced {
		s.setFlag(name, traced)
	}
	for _, name := range o.Wrapped {
		original := s.setFlag(name, wrapped)
		s.wraps[original] = s.intern("__wrap_" + name)
		s.wraps[s.setFlag("__real_"+name, wrapped)] = original
	}
	for _, r := range o.Required {
		s.arg = r.Arg
		s.require(r.Name)
	}
	s.arg = None
	if _, err := strconv.ParseUint(s.Entry, 0, 64); err != nil && s.Entry != "" && !s.EntryIsGuess && (o.Executable() || o.Entry != "") {
		s.require(s.Entry)
	}
}

func (s *scanner) setFlag(name string, flags Flags) SymbolID {
	id := s.intern(name)
	s.Globals[id].Flags |= flags
	return id
}

// require puts a name in U with no file asking for it.
func (s *scanner) require(name string) {
	id := s.setFlag(name, Required)
	s.step(record.Require, nil, id, None, 0)
	s.refer(id, &mention{state: Undefined})
}

// fail reports an input that cannot be used. The scan goes on, to report any others.
func (s *scanner) fail(problem *diag.Diagnostic) {
	s.log.Add(problem)
	s.Complete = false
}

// abandon reports input past a limit, and ends the scan.
func (s *scanner) abandon(problem *diag.Diagnostic) {
	s.fail(problem)
	s.abandoned = true
}

// isRepeatedTooOften stops a few bytes of input from asking for one object a million times.
func (s *scanner) isRepeatedTooOften(f *File, item options.Item) bool {
	const maxRepeats = 100
	if f.Kind == record.ObjectFile || f.Kind == record.ArchiveFile && item.WholeArchive {
		s.repeats[f.Path]++
		if s.repeats[f.Path] > maxRepeats {
			s.abandon(report.Error("too-many-repeats", "file", f.Name, "limit", maxRepeats))
			return true
		}
	}
	return false
}

// numberLocals gives the local symbols their IDs, which follow those of the global ones.
func (s *scanner) numberLocals() {
	s.NumSymbols = len(s.Globals)
	for _, f := range s.Objects {
		f.FirstLocal = SymbolID(s.NumSymbols)
		s.NumSymbols += f.Object.FirstGlobal
	}
	s.localOwners, s.sectionOwners = make([]FileID, 0, s.NumSymbols-len(s.Globals)), make([]FileID, 0, s.NumSections)
	for _, f := range s.Objects {
		for range f.Object.FirstGlobal {
			s.localOwners = append(s.localOwners, f.ID)
		}
		for range f.Object.NumSections {
			s.sectionOwners = append(s.sectionOwners, f.ID)
		}
	}
}
