package resolve

import (
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// assignVersion gives a symbol its version, or makes it Local and returns false.
func (s *scanner) assignVersion(id SymbolID, versions *versionMatcher) bool {
	sym := &s.Globals[id]
	sym.Version = Unversioned
	version, named := "", false
	if f, index := s.DefiningFile(id); f != nil {
		_, version, named = strings.Cut(f.Object.SymbolName(index), "@")
	}
	isOld := named && !strings.HasPrefix(version, "@")
	version = strings.TrimPrefix(version, "@")
	var isLocal bool
	if named {
		isLocal = !s.Options.ExportDynamic && versions.hides(BareName(sym.Name), version)
	} else {
		match := versions.match(sym.Name)
		version = match.version
		isLocal = match.local || match.exact && s.defines(sym.Name+"@"+version) // .symver has taken the name's place in that version
	}
	if isLocal {
		sym.Flags |= ForcedLocal
		return false
	}
	if version == "" && s.Options.DefaultVersion {
		version = s.Versions[0].Name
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
	if isOld {
		sym.Version |= elfio.VersionHidden
	}
	return true
}

func (s *scanner) readVersionScripts(paths []string) (all []script.Version) {
	for _, name := range paths {
		source, problem := s.Options.FindScript(name, nil, s.host.ReadFile)
		if problem != nil {
			s.fail(problem)
			continue
		}
		name, text := source.Name, []byte(source.Text)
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
		s.fail(report.OverLimit(append(s.Options.VersionScripts, "VERSION")[0], "versions", len(versions), maxVersions))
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
