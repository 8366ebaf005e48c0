package resolve

import (
	"slices"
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

// Limits on scripts, which can name each other.
const (
	maxScriptDepth = 20
	maxScripts     = 10000
	maxRepeats     = 100 // of one object, or one archive taken whole
)

// scanner is a Program under construction.
type scanner struct {
	*Program
	host Host
	log  *report.Log

	arg            int // index in Args of the word being dealt with
	undefinedAdded int // how many times U has grown
	filesNamed     int // files so far
	scripts        int
	repeats        map[string]int
	abandoned      bool // past a limit, so nothing more is read
	searchDirs     []string
	opened         map[string]*File // archives and libraries, by path
	wraps          map[SymbolID]SymbolID
	versioned      []SymbolID // objects' references to a particular version: name@V
	lost           []lostDefinition
	valueUsed      map[SymbolID]bool // assigned names that a later expression has read
	provides       []LinkerSymbol
	debugGroups    map[SymbolID]SectionID
	warnings       map[SymbolID]string
}

// Scan reads every input in order. If one cannot be read, the Program is not Complete.
func Scan(o *options.Options, a *arch.Arch, host Host, keepJournal bool, log *report.Log) *Program {
	s := &scanner{
		Program: &Program{Options: o, Arch: a, Entry: o.Entry, Complete: true, Commons: map[SymbolID]CommonBlock{}, KeptCopies: map[SectionID]SectionID{}, names: newNameTable()},
		host:    host, log: log, arg: None,
		opened: map[string]*File{}, wraps: map[SymbolID]SymbolID{}, warnings: map[SymbolID]string{},
		debugGroups: map[SymbolID]SectionID{}, repeats: map[string]int{}, valueUsed: map[SymbolID]bool{},
	}
	if keepJournal {
		s.Journal = &Journal{}
	}
	s.applyFlags()
	s.addItems(o.Items, nil, 0)
	s.arg = None
	if s.Complete {
		s.addIndirectLibraries()
		s.checkLostDefinitions()
		s.Dynamic = o.PIC() || len(s.Libraries) > 0
		s.defineLinkerSymbols()
		s.decideExports()
		s.checkRequirements()
	}
	s.numberLocals()
	return s.Program
}

// applyFlags applies the flags that act before any file is read.
func (s *scanner) applyFlags() {
	o := s.Options
	for _, dir := range o.SearchDirs {
		s.searchDirs = append(s.searchDirs, s.underSysroot(dir))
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
	if s.Entry == "" && o.Executable() {
		s.Entry = "_start"
	}
	if _, err := strconv.ParseUint(s.Entry, 0, 64); err != nil && s.Entry != "" {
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
	s.refer(id, &mention{state: Undefined}, record.Reference)
}

// addItems goes through a command line, a group or a script. It returns the archives and the unused
// libraries among them, which an enclosing group will come back to.
func (s *scanner) addItems(items []options.Item, from *File, depth int) (again []revisit) {
	for _, item := range items {
		if s.abandoned {
			return nil
		}
		s.arg = item.Arg
		switch item.Kind {
		case script.File, script.Library:
			if f := s.find(item, from); f != nil {
				again = append(again, s.addFile(f, item, depth)...)
			}
		case script.Group:
			again = append(again, s.addGroup(item, from, depth)...)
		case script.Assignment:
			s.assign(item.Command)
		case script.SearchDir:
			s.searchDirs = append(s.searchDirs, s.underSysroot(item.Name))
		case script.Extern:
			s.require(item.Name)
		case script.Entry:
			if s.Options.Entry == "" {
				s.Entry = item.Name
			}
		}
	}
	return again
}

// revisit is a file to look at again, and the word that named it.
type revisit struct {
	file     *File
	arg      int
	position int // among all the files named, scripts' included
}

func (s *scanner) addFile(f *File, item options.Item, depth int) []revisit {
	s.Trace = append(s.Trace, f.Name)
	s.filesNamed++
	here := revisit{f, item.Arg, s.filesNamed}
	if f.Kind == record.ObjectFile || f.Kind == record.ArchiveFile && item.WholeArchive {
		s.repeats[f.Path]++
		if s.repeats[f.Path] > maxRepeats {
			return s.abandon(report.Error("too-many-repeats", "file", f.Name, "limit", maxRepeats))
		}
	}
	switch f.Kind {
	case record.ObjectFile:
		if s.parseObject(f) {
			s.step(record.AddObject, f, None, None, 0)
			s.addObject(f)
		}
	case record.ScriptFile:
		return s.addScript(f, item, depth)
	case record.ArchiveFile:
		if item.WholeArchive {
			s.addWholeArchive(f)
		} else if s.checkIndex(f) {
			s.searchArchive(f)
			return []revisit{here}
		}
	case record.SharedFile:
		f.copyNeeded = f.copyNeeded || item.CopyNeeded
		if item.Static || s.Options.Kind == record.Relocatable {
			s.fail(report.Error("static-link-of-shared", "file", f.Name))
		} else if !s.addLibrary(f, item.AsNeeded, here.position) {
			return []revisit{here}
		}
	}
	return nil
}

// addGroup goes round a group's archives until a whole round adds nothing to U.
func (s *scanner) addGroup(group options.Item, from *File, depth int) []revisit {
	before := s.undefinedAdded
	again := s.addItems(group.Members, from, depth)
	for round := 2; s.undefinedAdded != before && len(again) > 0; round++ {
		before, s.arg = s.undefinedAdded, group.Arg
		s.step(record.RepeatGroup, from, None, None, round)
		for _, v := range again {
			s.arg = v.arg
			if v.file.Included {
				continue
			}
			s.Trace = append(s.Trace, v.file.Name)
			if v.file.Archive != nil {
				s.searchArchive(v.file)
			} else {
				s.addLibrary(v.file, true, v.position)
			}
		}
	}
	return again
}

func (s *scanner) addScript(f *File, item options.Item, depth int) []revisit {
	if depth >= maxScriptDepth {
		return s.abandon(report.Error("nested-too-deep", "file", f.Name, "limit", maxScriptDepth))
	}
	s.scripts++
	if s.scripts > maxScripts {
		return s.abandon(report.OverLimit(f.Name, "count(scripts)", s.scripts, maxScripts))
	}
	if len(f.Data) == 0 {
		s.log.Add(report.New(diag.Caution, "empty-file", "file", f.Name))
	}
	commands, problem := script.Parse(f.Name, f.Data)
	if problem != nil {
		s.fail(problem)
		return nil
	}
	s.step(record.ReadScript, f, None, None, 0)
	return s.addItems(asItems(commands, item), f, depth+1)
}

// asItems gives a script's commands the settings that held where the script was named.
func asItems(commands []script.Command, at options.Item) (items []options.Item) {
	for _, c := range commands {
		item := options.Item{Command: c, State: at.State, Arg: at.Arg, Members: asItems(c.Files, at)}
		item.AsNeeded = at.AsNeeded || c.OnlyIfNeeded
		items = append(items, item)
	}
	return items
}

// fail reports an input that cannot be used. The scan goes on, to report any others.
func (s *scanner) fail(problem *diag.Diagnostic) {
	s.log.Add(problem)
	s.Complete = false
}

// abandon reports input past a limit, and ends the scan.
func (s *scanner) abandon(problem *diag.Diagnostic) []revisit {
	s.fail(problem)
	s.abandoned = true
	return nil
}

func (s *scanner) checkRequirements() {
	for _, r := range s.Options.Required {
		if r.MustDefine && s.Globals[s.Lookup(r.Name)].State < Shared {
			s.log.Add(report.Error("required-undefined", "symbol", r.Name))
		}
	}
	if !slices.ContainsFunc(s.Files, func(f *File) bool { return f.Kind != record.ScriptFile }) {
		s.fail(report.Error("no-input-files"))
	}
	s.checkLibraryReferences()
	s.warnOfMarkedSymbols()
}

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
