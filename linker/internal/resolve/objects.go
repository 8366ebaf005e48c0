package resolve

import (
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/library"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

func (s *scanner) parseObject(f *File) bool {
	parsed, problem := object.Parse(f.Name, f.Data)
	if problem == nil && holdsOnlyLTO(parsed) {
		problem = report.Error("lto-object", "file", f.Name)
	}
	if problem != nil {
		s.fail(problem)
		return false
	}
	f.Object = parsed
	return true
}

// holdsOnlyLTO recognises gcc -flto's output, which has the compiler's own data in place of code.
func holdsOnlyLTO(o *object.File) bool {
	if !slices.ContainsFunc(o.GNU, func(i int) bool { return strings.HasPrefix(o.SectionName(i), ".gnu.lto_") }) {
		return false
	}
	for i := o.FirstGlobal; i < o.NumSymbols; i++ {
		if o.SymbolName(i) == "__gnu_lto_slim" {
			return true
		}
	}
	return false
}

// addObject puts an object in E, its definitions in D, and its other references in U.
func (s *scanner) addObject(f *File) {
	o := f.Object
	f.Included, f.FirstSection = true, SectionID(s.NumSections)
	s.Objects = append(s.Objects, f)
	if s.Journal != nil {
		f.Step = len(s.Journal.Steps) - 1
	}
	s.NumSections += o.NumSections
	s.InputSize += uint64(len(f.Data))

	f.Globals = make([]SymbolID, o.NumSymbols-o.FirstGlobal)
	for i := range f.Globals {
		f.Globals[i] = s.internVersioned(o.NameAt(o.Symbol(o.FirstGlobal + i)))
	}
	s.dropDuplicateGroups(f)
	for i, id := range f.Globals {
		m := mention{file: f, index: o.FirstGlobal + i, raw: o.Symbol(o.FirstGlobal + i)}
		m.state = stateOf(m.raw)
		switch {
		case m.raw.InSection() && f.IsDuplicate(int(m.raw.Section)):
			// Its bytes are gone, so it now only refers to the copy that was kept.
			m.state = Undefined
			if stateOf(m.raw) == Weak {
				m.state = WeakUndefined
			}
			s.refer(id, &m, record.DuplicateGroup)
		case m.state >= Shared:
			s.define(id, &m)
		default:
			if s.Globals[id].Is(wrapped) {
				id = s.wraps[id]
				f.Globals[i] = id
			}
			s.refer(id, &m, record.Reference)
		}
	}
}

// internVersioned reads the names that .symver makes. name@@V is the definition of plain name;
// name@V is a symbol apart.
func (s *scanner) internVersioned(name string) SymbolID {
	at := strings.IndexByte(name, '@')
	if at < 0 || s.Options.Kind == record.Relocatable {
		return s.intern(name)
	}
	if strings.HasPrefix(name[at:], "@@") {
		return s.intern(name[:at])
	}
	known := len(s.Globals)
	id := s.intern(name)
	if int(id) == known {
		s.versioned = append(s.versioned, id)
	}
	return id
}

// BareName drops any version from a name.
func BareName(name string) string {
	bare, _, _ := strings.Cut(name, "@")
	return bare
}

// dropDuplicateGroups keeps the first copy of each COMDAT group. Compilers emit an inline function in
// every file that uses it, each time in a group of the same name.
func (s *scanner) dropDuplicateGroups(f *File) {
	o := f.Object
	drop := func(section int) {
		if f.Duplicate == nil {
			f.Duplicate = make([]bool, o.NumSections)
		}
		f.Duplicate[section] = true
	}
	for _, g := range o.Groups {
		if !g.Comdat {
			continue
		}
		var signature SymbolID
		if g.Signature >= o.FirstGlobal {
			signature = f.Globals[g.Signature-o.FirstGlobal]
		} else {
			signature = s.intern(o.SymbolName(g.Signature))
		}
		if g.Len() > 0 && o.NameHasPrefix(o.Section(g.Member(0)), ".debug") {
			s.noteKeptCopy(signature, f.SectionID(g.Member(0)))
		}
		if !s.isFirstGroup(signature) {
			drop(g.Section)
			for i := range g.Len() {
				drop(g.Member(i))
			}
		}
	}
	for _, i := range o.GNU {
		name := o.SectionName(i)
		if symbol, ok := strings.CutPrefix(name, library.WarningPrefix); ok {
			s.warnings[s.intern(symbol)] = elfio.String(o.Contents(i), 0)
		} else if strings.HasPrefix(name, ".gnu.linkonce.") && !s.isFirstGroup(s.intern(strings.TrimPrefix(name, ".gnu.linkonce.t."))) {
			drop(i) // the older way to say COMDAT
		}
	}
}

// noteKeptCopy serves gcc -g3, which shares the macros of each header file in a group.
func (s *scanner) noteKeptCopy(signature SymbolID, section SectionID) {
	if first, seen := s.debugGroups[signature]; seen {
		s.KeptCopies[section] = first
	} else {
		s.debugGroups[signature] = section
	}
}

func (s *scanner) isFirstGroup(signature SymbolID) (first bool) {
	first = !s.Globals[signature].Is(groupSeen)
	s.Globals[signature].Flags |= groupSeen
	return first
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
