package resolve

import (
	"slices"
	"strings"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/library"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/internal/report"
)

// addObject puts an object in E, its definitions in D, and in U the names that it uses and D lacks.
func (s *scanner) addObject(f *File) {
	s.include(f)
	o := f.Object
	f.Globals = s.internGlobals(o) // the ID of each global symbol's name
	s.dropDuplicateGroups(f)       // comdat.go
	s.readGNUSections(f)
	for i, id := range f.Globals {
		m := mention{file: f, index: o.FirstGlobal + i, entry: o.Symbol(o.FirstGlobal + i)}
		m.state = stateOf(m.entry)
		switch {
		case m.state.IsUndefined():
			f.Globals[i] = s.afterWrapping(id)
			s.refer(f.Globals[i], &m)
		case m.entry.InSection() && f.IsDuplicate(int(m.entry.Section)):
			s.referToKeptCopy(id, &m)
		default:
			s.define(id, &m)
		}
	}
}

// include adds an object to E, and numbers its sections.
func (s *scanner) include(f *File) {
	f.Included, f.FirstSection = true, SectionID(s.NumSections)
	s.Objects = append(s.Objects, f)
	s.NumSections += f.Object.NumSections
	s.InputSize += uint64(len(f.Data))
	if s.Journal != nil {
		f.Step = len(s.Journal.Steps) - 1
	}
}

// afterWrapping gives the name that a reference means under --wrap=NAME: __wrap_NAME for NAME, and NAME for __real_NAME.
func (s *scanner) afterWrapping(id SymbolID) SymbolID {
	if s.Globals[id].Is(wrapped) {
		return s.wraps[id]
	}
	return id
}

// readGNUSections acts on the sections whose names are messages to GNU ld.
func (s *scanner) readGNUSections(f *File) {
	for _, i := range f.Object.GNU {
		name := f.Object.SectionName(i)
		if symbol, ok := strings.CutPrefix(name, library.WarningPrefix); ok {
			s.warnings[s.intern(symbol)] = elfio.String(f.Object.Contents(i), 0)
		} else if strings.HasPrefix(name, ".gnu.linkonce.") { // the older form of a COMDAT group
			if !s.isFirstGroup(s.intern(strings.TrimPrefix(name, ".gnu.linkonce.t."))) {
				f.markDuplicate(i)
			}
		}
	}
}

func (s *scanner) parseObject(f *File) bool {
	parsed, problem := s.ahead.parse(f) // object.Parse, perhaps on another core: see readahead.go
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
