package resolve

import (
	"cmp"
	"debug/elf"
	"path"
	"slices"
	"strings"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/record"
)

// These are numbers in .gnu.version. The versions that the output defines count from FirstVersion.
const (
	Unversioned  = 1
	FirstVersion = 2
)

// decideExports settles which of the output's definitions the dynamic loader sees, and which names
// are preemptible. The loader takes the first definition of a name that it finds, starting with the
// executable. So even a library's references to its own exported names may end up elsewhere.
func (s *scanner) decideExports() {
	o := s.Options
	if o.Kind == record.Relocatable {
		return
	}
	s.mergeVersionedTwins()
	scripts := slices.Concat(s.scriptVersions, s.readVersionScripts(o.VersionScripts))
	s.Versions = slices.DeleteFunc(slices.Clone(scripts), func(v script.Version) bool { return v.Name == "" })
	if o.DefaultVersion && s.Dynamic {
		s.Versions = slices.Insert(s.Versions, 0, script.Version{Name: cmp.Or(o.Soname, path.Base(o.Output))})
	}
	s.checkVersionScripts(scripts)
	versions := newVersionMatcher(scripts)
	lists := append(s.readVersionScripts(slices.Concat(o.DynamicLists, o.ExportLists)), script.Version{Global: o.DynamicPatterns})
	for _, glob := range o.ExportedSymbols {
		lists = append(lists, script.Version{Global: []script.SymbolPattern{script.NewSymbolPattern(glob)}})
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
			sym.Flags |= ForcedLocal
		}
		if !s.Dynamic || sym.Is(ForcedLocal) {
			continue
		}
		listed := list.match(sym.Name).found || o.DynamicData && elf.SymType(sym.Type) == elf.STT_OBJECT
		wanted := o.Kind == record.Library || o.ExportDynamic || listed || sym.Is(UsedByLibrary|InLibrary)
		if !wanted || !s.assignVersion(SymbolID(i), versions) {
			continue
		}
		sym.Flags |= Exported
		boundToItself := o.Symbolic || o.SymbolicFunctions && sym.IsFunction() || o.HasDynamicList()
		if o.Kind == record.Library && sym.HasDefaultVisibility() && (listed || !boundToItself) {
			sym.Flags |= Preemptible
		}
	}
}

// loaderMayDefine tells whether a name that the output does not define is left for the loader to find.
func (s *scanner) loaderMayDefine(sym *Symbol) bool {
	if o := s.Options; sym.State == Undefined && o.Executable() && !o.ExportDynamic && !sym.Is(UsedByLibrary) {
		return false // if a flag lets the link succeed without it, GNU ld gives it the address 0
	}
	if sym.State == WeakUndefined && s.Options.NoDynamicWeak {
		return false
	}
	hasLoader := s.Dynamic && !(s.Options.Executable() && s.Options.NoInterpreter)
	return sym.State == Shared || sym.State != Unseen && hasLoader && sym.HasDefaultVisibility()
}

// isExcluded tells whether --exclude-libs hides a symbol.
func (s *scanner) isExcluded(sym *Symbol) bool {
	excluded := s.Options.ExcludedLibraries
	if len(excluded) == 0 || sym.File == None || s.Files[sym.File].Kind != record.MemberFile {
		return false
	}
	name := path.Base(s.Files[sym.File].Path)
	return slices.Contains(excluded, "ALL") || slices.Contains(excluded, name) || slices.Contains(excluded, strings.TrimSuffix(name, ".a"))
}
