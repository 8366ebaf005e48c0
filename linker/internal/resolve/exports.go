package resolve

import (
	"debug/elf"
	"path"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// Numbers in .gnu.version. The output's own versions follow these.
const (
	Unversioned  = 1
	FirstVersion = 2
)

// decideExports settles which names the dynamic loader sees, and for which it has the last word.
func (s *scanner) decideExports() {
	o := s.Options
	if o.Kind == record.Relocatable {
		return
	}
	scripts := s.readVersionScripts(o.VersionScripts)
	s.Versions = slices.DeleteFunc(slices.Clone(scripts), func(v script.Version) bool { return v.Name == "" })
	s.checkVersionScripts(scripts)
	versions := newVersionMatcher(scripts)
	lists := s.readVersionScripts(o.DynamicLists)
	for _, glob := range o.ExportedSymbols {
		lists = append(lists, script.Version{Global: []script.Pattern{script.NewPattern(glob)}})
	}
	list := newVersionMatcher(lists)

	for i := range s.Globals {
		sym := &s.Globals[i]
		if !sym.DefinedHere() {
			if s.loaderMayDefine(sym) {
				sym.Flags |= Preemptible
			}
			continue
		}
		if visibility := elf.SymVis(sym.Visibility); visibility == elf.STV_HIDDEN || visibility == elf.STV_INTERNAL || s.isExcluded(sym) {
			sym.Flags |= Local
		}
		if !s.Dynamic || sym.Is(Local) {
			continue
		}
		listed := list.match(sym.Name).found
		wanted := o.Kind == record.Library || o.ExportDynamic || listed || sym.Is(UsedByLibrary|InLibrary)
		if !wanted || !s.assignVersion(SymbolID(i), versions) {
			continue
		}
		sym.Flags |= Exported
		bound := o.Symbolic || o.SymbolicFunctions && sym.IsFunction() || len(o.DynamicLists) > 0
		if o.Kind == record.Library && sym.Visibility == 0 && (listed || !bound) {
			sym.Flags |= Preemptible
		}
	}
}

func (s *scanner) loaderMayDefine(sym *Symbol) bool {
	if o := s.Options; sym.State == Undefined && o.Kind == record.Executable && !o.ExportDynamic && !sym.Is(UsedByLibrary) {
		return false // if it is let pass at all, GNU ld makes it 0
	}
	hasLoader := s.Dynamic && !(s.Options.Executable() && s.Options.NoInterpreter)
	return sym.State == Shared || sym.State != Unseen && hasLoader && sym.Visibility == 0
}

func (s *scanner) isExcluded(sym *Symbol) bool {
	excluded := s.Options.ExcludedLibraries
	if len(excluded) == 0 || sym.File == None || s.Files[sym.File].Kind != record.MemberFile {
		return false
	}
	name := path.Base(s.Files[sym.File].Path)
	return slices.Contains(excluded, "ALL") || slices.Contains(excluded, name) || slices.Contains(excluded, strings.TrimSuffix(name, ".a"))
}

// assignVersion gives a symbol its version, or makes it Local and returns false.
func (s *scanner) assignVersion(id SymbolID, versions *versionMatcher) bool {
	sym := &s.Globals[id]
	sym.Version = Unversioned
	version, named := "", false
	if f, index := s.DefiningFile(id); f != nil {
		_, version, named = strings.Cut(f.Object.SymbolName(index), "@")
	}
	hidden := named && !strings.HasPrefix(version, "@")
	version = strings.TrimPrefix(version, "@")
	if !named {
		match := versions.match(sym.Name)
		if match.local {
			sym.Flags |= Local
			return false
		}
		version = match.version
	}
	if version == "" {
		return true
	}
	number := slices.IndexFunc(s.Versions, func(v script.Version) bool { return v.Name == version })
	if number < 0 {
		if s.Options.Kind == record.Library {
			s.log.Add(report.Error("version-not-found", "symbol", BareName(sym.Name), "version", version))
		}
		number, s.Versions = len(s.Versions), append(s.Versions, script.Version{Name: version})
	}
	sym.Version = uint16(FirstVersion + number)
	if hidden {
		sym.Version |= elfio.VersionHidden
	}
	return true
}

func (s *scanner) readVersionScripts(paths []string) (all []script.Version) {
	for _, name := range paths {
		text, err := s.host.ReadFile(name)
		if err != nil {
			s.fail(report.Unreadable(name, err))
			continue
		}
		if s.host.SameFile(name, s.Options.Output) {
			s.fail(report.Error("output-is-input", "file", name))
		}
		versions, problem := script.ParseVersions(name, text)
		if problem != nil {
			s.fail(problem)
			continue
		}
		if len(text) == 0 {
			s.log.Add(report.New(diag.Caution, "empty-file", "file", name))
		}
		all = append(all, versions...)
	}
	return all
}

const maxVersions = 10000

func (s *scanner) checkVersionScripts(versions []script.Version) {
	if len(versions) > maxVersions {
		s.fail(report.OverLimit(s.Options.VersionScripts[0], "versions", len(versions), maxVersions))
		return
	}
	seen := map[string]bool{}
	for _, v := range versions {
		if seen[v.Name] || v.Name == "" && len(versions) > 1 {
			s.log.Add(report.Error("version-clash", "version", v.Name))
		}
		for _, parent := range v.Parents {
			if !seen[parent] {
				s.log.Add(report.Error("version-not-found", "symbol", v.Name, "version", parent))
			}
		}
		seen[v.Name] = true
		for _, p := range v.Global {
			if !s.Options.NoUndefinedVersion || !p.Exact || p.Cxx || s.defines(p.Text) || s.defines(p.Text+"@"+v.Name) {
				continue
			}
			s.log.Add(report.Error("version-of-undefined", "symbol", p.Text, "version", v.Name))
		}
	}
}

func (s *scanner) defines(name string) bool {
	id := s.Lookup(name)
	return id != None && s.Globals[id].DefinedHere()
}
