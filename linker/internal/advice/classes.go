package advice

import (
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"glasslink/linker/outline"
	"glasslink/linker/record"
)

// class finds the definition of a class in the sources that the compiler read.
func (a *advisor) class(qualified string) (found sighting, ok bool) {
	if qualified == "" {
		return found, false
	}
	for source, d := range a.survey.Declarations(lastPart(qualified)) {
		if d.Kind == outline.Class && d.Name == qualified && a.linked().isRead(source) {
			return sighting{source, d}, true
		}
	}
	return found, false
}

// isMember tells whether the name is known to be in a class. A symbol does not tell a class from a namespace.
func (m *missing) isMember() bool {
	if _, found := m.class(m.scope); found || m.isSurelyMember() {
		return true
	}
	return m.scope != "" && len(named(m.definitions().own, lastPart(m.scope), func(other name) bool { return other.scope == m.scope && other.isSurelyMember() })) > 0
}

// plainMember says what it means that a template, or a name in a class or namespace, is undefined.
func (m *missing) plainMember() {
	declared, isDeclared := m.declaration()
	switch {
	case m.isStandard():
		m.note("never-defined", "symbol", m.symbol)
	case m.parameters == noParameters && isDeclared && !declared.Is(outline.InClass):
		m.note("never-defined", "symbol", m.symbol)
		m.declaredOnly()
	case m.parameters == noParameters && m.isTemplate:
		m.note("static-member", "symbol", m.symbol).and("static-member-of-template", "name", m.word)
	case m.parameters == noParameters && isDeclared:
		definition := m.definitionOf(declared.Type)
		if declared.Is(outline.Initialised) {
			m.prove(inTheSource, "constant-without-storage", "symbol", m.symbol, "place", declared.place(), "definition", definition)
		} else {
			m.note("static-member-declared", "symbol", m.symbol, "place", declared.place(), "definition", definition)
		}
	case m.parameters == noParameters:
		m.note("static-member", "symbol", m.symbol)
		m.declaredOnly()
	case m.isTemplate:
		m.note("template-elsewhere", "symbol", m.symbol)
		m.declaredOnly()
	case isDeclared && declared.Is(outline.Pure) && m.isDestructor():
		m.note("pure-destructor", "symbol", m.symbol, "place", declared.place())
	case isDeclared && declared.Is(outline.Pure):
		m.note("pure-virtual-called", "symbol", m.symbol, "place", declared.place())
	default:
		m.note("member-never-defined", "symbol", m.symbol)
		m.declaredOnly()
	}
	if !m.isStandard() && !m.isTemplate && m.parameters != noParameters {
		m.wholeClassAbsent(m.scope)
	}
}

// isPlainType matches the types that are spelt alike inside a class and outside all namespaces.
var isPlainType = nameMatcher(`((const|volatile|unsigned|signed|short|long|int|char|bool|float|double|void|size_t|std::\w+)\b|[ *<>,])+`)

// definitionOf gives the line that defines a static data member.
func (m *missing) definitionOf(declaredType string) string {
	declaredType, storage := strings.Replace(declaredType, "constexpr ", "const ", 1), ""
	if strings.Contains(declaredType, "thread_local ") {
		declaredType, storage = strings.Replace(declaredType, "thread_local ", "", 1), "thread_local "
	}
	if !isPlainType(strings.ReplaceAll(declaredType, m.scope, "int")) {
		declaredType = "decltype(" + m.bare + ")"
	}
	return storage + declaredType + " " + m.bare + ";"
}

// wholeClassAbsent guesses that a file was left out, if several names of one scope are undefined and no
// input defines any.
func (m *missing) wholeClassAbsent(scope string) {
	if class, found := m.class(scope); found {
		if _, hasSource := m.isBuildOf(class.source.Path); hasSource || !outline.IsHeader(class.source.Name) {
			return // its source file is in the link
		}
	}
	undefined := map[string]bool{}
	for _, symbol := range m.undefinedSymbols() {
		if strings.Contains(symbol, lastPart(scope)) && parseName(symbol).scope == scope && parseName(symbol).table == "" {
			undefined[demangled(symbol)] = true
		}
	}
	if len(undefined) > 1 && m.mayCompareNames() && len(m.strongMembers(scope)) == 0 {
		m.guess(possible, "perhaps-class-left-out", "class", scope).sharing("class " + scope)
	}
}

// strongMembers gives the definitions in a scope that are not inline, and so have one source file.
func (a *advisor) strongMembers(scope string) []definition {
	members := named(a.definitions().own, lastPart(scope), func(n name) bool { return n.scope == scope && n.table == "" })
	return slices.DeleteFunc(members, func(d definition) bool { return a.Global(d.symbol).State == record.Weak })
}

func (a *advisor) undefinedSymbols() (symbols []string) {
	for _, d := range a.diagnostics {
		if d.Code == "undefined-reference" {
			symbols = append(symbols, d.Facts["symbol"])
		}
	}
	return symbols
}

// instantiation gives the line that makes the compiler emit this template's code.
func (m *missing) instantiation() string {
	tree, _ := demangle.ToAST(m.symbol, demangle.NoParams)
	if member, ok := tree.(*demangle.Qualified); ok {
		return "template class " + demangle.ASTToString(member.Scope, lengthLimit) + ";"
	}
	return "template " + abiTag().ReplaceAllString(demangled(m.symbol), "") + ";"
}

// friendOfTemplate explains the ordinary function that a friend declaration in a class template declares,
// although the programmer defined a template.
func (m *missing) friendOfTemplate() {
	if m.isTemplate || m.parameters <= 0 {
		return
	}
	for source, d := range m.declarationsOf(m.name) {
		if d.Is(outline.Friend) && d.Is(outline.Template) && !d.Is(outline.OwnTemplate|outline.Defined) && m.linked().isRead(source) {
			m.prove(inTheSource, "friend-of-template", "name", d.Name, "place", sighting{source, d}.place()).sharing("friends in " + source.Path)
			return
		}
	}
}
