package advice

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/nearby"
	"glasslink/linker/outline"
	"glasslink/linker/record"
)

// declarationsOf gives the declarations and definitions of a name in the sources around the link.
func (a *advisor) declarationsOf(n name) iter.Seq2[*nearby.Source, outline.Declaration] {
	return func(yield func(*nearby.Source, outline.Declaration) bool) {
		for source, d := range a.survey.Declarations(n.clue()) {
			if n.matches(d) && !yield(source, d) {
				return
			}
		}
	}
}

// A sighting is a declaration with the source that holds it.
type sighting struct {
	source *nearby.Source
	outline.Declaration
}

func (s sighting) place() string { return fmt.Sprintf("%s:%d", s.source.Path, s.Line) }

// declaration finds where the code in the link declares the name without defining it. A header is preferred.
func (m *missing) declaration() (found sighting, ok bool) {
	for source, d := range m.declarationsOf(m.name) {
		isBetter := !ok || outline.IsHeader(source.Name) && !outline.IsHeader(found.source.Name)
		if !d.Is(outline.Defined) && d.Kind != outline.Macro && m.linked().isRead(source) && isBetter {
			found, ok = sighting{source, d}, true
		}
	}
	return found, ok
}

func (m *missing) isInOwnHeader() bool {
	s, found := m.declaration()
	return found && outline.IsHeader(s.source.Name)
}

// declaredOnly adds to the plain explanation where the name is declared.
func (m *missing) declaredOnly() {
	if s, found := m.declaration(); found {
		m.note("declared-at", "place", s.place())
	}
}

// isDeclared tells whether a source, or a header that it includes, gives the name a trait outside any class.
func (m *missing) isDeclared(trait outline.Traits, in *nearby.Source) bool {
	for source, d := range m.declarationsOf(m.name) {
		if d.Is(trait) && !d.Is(outline.InClass) && (source == in || slices.Contains(m.linked().included[in], source)) {
			return true
		}
	}
	return false
}

// sourceOfDefinition looks for the name's definition in the sources, and for the reason that it made no symbol.
func (m *missing) sourceOfDefinition() {
	const mostDefinitions = 20
	linked, seen := m.linked(), 0
	for source, d := range m.declarationsOf(m.name) {
		if linked.unsure[source] || !d.Is(outline.Defined) && d.Kind != outline.Macro || d.Kind == outline.Variable && m.isCalled() || seen == mostDefinitions {
			continue
		}
		seen++
		switch s := (sighting{source, d}); {
		case d.Kind == outline.Macro && m.tool(m.user) != evidence.Compiler:
			m.macroInAssembly(s)
		case linked.isRead(source):
			m.compiledAway(s)
		case outline.IsHeader(source.Name):
			m.headerNotIncluded(s)
		case d.Kind != outline.Macro && !d.Is(outline.InFunction|outline.InClass|outline.Static|outline.Inline):
			m.sourceLeftOut(s)
		}
	}
}

// isGlobalIn tells whether a source, as it is now, gives the name a global symbol.
func (m *missing) isGlobalIn(in *nearby.Source) bool {
	for source, d := range m.declarationsOf(m.name) {
		if source == in && d.Is(outline.Defined) && !d.Is(outline.InFunction) && !m.isDeclared(outline.Static, in) && !m.isLocalConstant(sighting{source, d}) {
			return true
		}
	}
	return false
}

func (m *missing) isLocalConstant(s sighting) bool {
	isConstant := s.Kind == outline.Variable && (strings.HasPrefix(s.Type, "const") || s.Type == "") && s.Is(outline.Const)
	return isConstant && outline.IsCXX(s.source.Name) && !m.isMember() && !m.isDeclared(outline.Extern, s.source)
}

// compiledAway explains a definition that the compiler read, and for which it made no global symbol.
func (m *missing) compiledAway(s sighting) {
	facts := []any{"name", s.Name, "place", s.place(), "file", s.source.Path}
	object, isCompiled := m.linked().object[s.source]
	isElsewhere := isCompiled && object != m.user // the user of the name cannot see it
	switch {
	case s.Kind == outline.Macro || s.Is(outline.Template) != m.isTemplate && m.isMangled() || isCompiled && !m.isTemplate && m.hasNamesake(object):
	case s.Condition == "#if 0" || s.Condition != "" && !s.Is(outline.Template|outline.Inline|outline.InClass):
		m.guess(likely, "perhaps-conditional", append(facts, "condition", s.Condition)...).sharing(s.source.Path + s.Condition)
	case s.Is(outline.InFunction):
		if !m.isMangled() {
			m.prove(inTheSource, "nested-function", "symbol", m.symbol, "file", s.place())
		}
	case s.Is(outline.Template):
		if isElsewhere {
			m.templateInSource(s)
		} else if user := m.linked().source[m.user]; user == s.source || slices.Contains(m.linked().included[user], s.source) {
			m.guess(possible, "perhaps-other-template", facts...)
		} else {
			m.headerNotIncluded(s)
		}
	case s.Is(outline.InClass):
		if isElsewhere {
			m.prove(inTheSource, "body-in-class", append(facts, "class", m.scope)...).sharing("class in " + s.source.Path)
		}
	case m.isDeclared(outline.Static, s.source):
		if isElsewhere && s.Kind != outline.Label {
			m.prove(inTheSource, "defined-static", "symbol", m.symbol, "file", s.place())
		}
	case s.Is(outline.Inline) && m.linked().isC(s.source) && !m.isDeclared(outline.Extern, s.source):
		m.prove(inTheSource, "inline-in-c", facts...).sharing("inline in " + s.source.Path)
	case s.Is(outline.Inline) && s.Kind == outline.Function && !m.linked().isC(s.source):
		if isElsewhere {
			m.prove(inTheSource, "inline-in-source", facts...).sharing("inline in " + s.source.Path)
		}
	case isCompiled && m.isLocalConstant(s):
		m.prove(inTheSource, "const-is-local", "symbol", m.symbol, "file", s.place())
	case isCompiled && !m.isFresh(object):
		m.guess(likely, "perhaps-old-object", append(facts, "object", m.DisplayName(object))...).sharing("old " + s.source.Path)
	}
}

func (m *missing) templateInSource(s sighting) {
	instance := m.instantiation()
	m.prove(inTheSource, "template-in-source", "name", s.Name, "place", s.place(), "file", s.source.Path, "instance", instance).sharing(instance)
}

// hasNamesake tells whether an object defines this name in the other language. The definition in its source
// is then that symbol's.
func (m *missing) hasNamesake(object record.FileID) bool {
	for symbol := range globalsOfObject(m.Files[object].Data) {
		if !strings.Contains(symbol, m.clue()) {
			continue
		}
		other := parseName(symbol)
		if other.bare == m.bare && (other.isMangled() != m.isMangled() || withoutABI(demangled(symbol)) == withoutABI(demangled(m.symbol)) || !m.isMember() && other.parameters == m.parameters) {
			return true
		}
	}
	return false
}

// headerNotIncluded guesses that code uses a macro, a template or a static function without its header. A C
// compiler then takes the name for that of an ordinary function.
func (m *missing) headerNotIncluded(s sighting) {
	needsHeader := m.isTemplate && s.Is(outline.Template) || !m.isMangled() && (s.Kind == outline.Macro || s.Is(outline.Static|outline.Inline))
	if needsHeader && m.tool(m.user) == evidence.Compiler {
		m.guess(likely, "perhaps-include", "name", s.Name, "place", s.place(), "header", s.source.Path)
	}
}

// macroInAssembly guesses that assembly with #define or #include in it did not go through the preprocessor.
func (m *missing) macroInAssembly(s sighting) {
	if source := m.linked().source[m.user]; source != nil && m.tool(m.user) == evidence.GNUAssembler && m.linked().isRead(s.source) {
		m.guess(likely, "perhaps-not-preprocessed", "name", s.Name, "place", s.place(), "file", stem(source.Path)+".S").sharing("preprocess " + source.Path)
	}
}

// sourceLeftOut explains a name that is defined by a source that is not in the link.
func (m *missing) sourceLeftOut(s sighting) {
	facts := []any{"name", s.Name, "place", s.place(), "file", s.source.Path}
	defines := func(kind outline.Kind, name string) bool {
		return slices.ContainsFunc(s.source.Outline().Declarations, func(d outline.Declaration) bool {
			return (d.Kind == kind || d.Kind == outline.Label) && d.Name == name && d.Is(outline.Defined)
		})
	}
	if _, isOld := m.isBuildOf(s.source.Path); isOld || m.has(leftOut) || s.Is(outline.Template) != m.isTemplate && m.isMangled() {
		return
	}
	var f *finding
	switch library := m.libraryMadeOf(s.source); {
	case library != record.None:
		f = m.guess(likely, "perhaps-not-exported", append(facts, "library", m.DisplayName(library))...)
	case s.Is(outline.Template) && !s.source.Outline().Instantiates:
		m.templateInSource(s)
		return
	case defines(outline.Function, "main") && m.symbol != "main":
		f = m.guess(possible, "perhaps-other-program", facts...)
	case m.symbol == "main" || defines(outline.Class, m.scope) || m.disagreesWith(s.Declaration):
		f = m.guess(possible, "perhaps-left-out", facts...)
	case s.Condition != "" || s.Is(outline.Template) || !m.isProjectFolder(s.source.File) || s.Kind == outline.Function && outline.IsCXX(s.source.Name) != m.isMangled():
		f = m.guess(likely, "perhaps-left-out", facts...)
	case outline.IsAssembly(s.source.Name):
		f = m.prove(leftOut, "assembly-left-out", facts...)
	default:
		f = m.prove(leftOut, "source-left-out", facts...)
	}
	f.sharing("left out " + s.source.Path)
}

// disagreesWith tells whether a C function is declared with other parameters than a definition has. Its symbol
// does not say, so such a namesake would link.
func (m *missing) disagreesWith(definition outline.Declaration) bool {
	declared, found := m.declaration()
	return found && definition.Kind == outline.Function && len(declared.Parameters) > 0 && !slices.EqualFunc(declared.Parameters, definition.Parameters, func(a, b outline.Parameter) bool {
		return a.CouldBe(b) || b.CouldBe(a)
	})
}

// isSourceOf tells whether a file of some name is among the sources that define this name, and whether any does.
func (m *missing) isSourceOf(file string) (is, anyDefines bool) {
	for source, d := range m.declarationsOf(m.name) {
		if d.Is(outline.Defined) && !d.Is(outline.Static|outline.Inline) && outline.IsSource(source.Name) {
			if _, isOld := m.isBuildOf(source.Path); isOld {
				continue
			}
			is, anyDefines = is || stem(source.Name) == stem(path.Base(file)), true
		}
	}
	return is, anyDefines
}

// renamedByMacro adds to the plain explanation that the programmer wrote another name.
func (m *missing) renamedByMacro() {
	for source, d := range m.survey.Declarations(m.clue()) {
		if d.Kind == outline.Macro && d.Replacement == m.symbol && m.linked().isRead(source) {
			m.note("renamed-by-macro", "place", sighting{source, d}.place(), "name", d.Name, "symbol", m.symbol)
			return
		}
	}
}

// oldUser guesses that the file which uses the name no longer does, and was not compiled again.
func (m *missing) oldUser() {
	source := m.linked().source[m.user]
	if source == nil || m.isFresh(m.user) || m.scope != "" || m.table != "" || m.isTemplate || strings.HasPrefix(m.word, "_") || len(m.installed[m.symbol]) > 0 {
		return
	}
	mentions := func(s *nearby.Source) bool { return s.Mentions(m.clue()) }
	if !mentions(source) && !slices.ContainsFunc(m.linked().included[source], mentions) {
		m.guess(likely, "perhaps-old-user", "file", source.Path, "object", m.DisplayName(m.user)).sharing("old " + source.Path)
	}
}
