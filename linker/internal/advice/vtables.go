package advice

import (
	"slices"
	"strings"

	"glasslink/linker/outline"
)

// vtable explains a class's missing vtable or typeinfo. The compiler puts both where the class's key
// function is defined: its first virtual function that is neither inline nor pure.
func (m *missing) vtable() {
	if m.table == "" || m.isStandard() || !m.mayCompareNames() {
		return
	}
	vtable := "_ZTV" + m.symbol[len("_ZTI"):]
	if i := slices.IndexFunc(m.definitions().own, func(d definition) bool { return d.symbol == vtable }); i >= 0 && m.table == "typeinfo" {
		file := m.definitions().own[i].file
		f := m.prove(inTheLink, "no-rtti", "class", m.bare, "file", m.DisplayName(file)).sharing("no RTTI in " + m.Files[m.Container(file)].Name)
		if m.CompiledWith(file, "-fno-rtti") != "" {
			f.and("compiled-with", "file", m.DisplayName(file), "flag", "-fno-rtti")
		}
		return
	}
	key, found := m.keyFunction(m.bare)
	if !found {
		m.guessKeyFunction()
		return
	}
	function := &missing{m.inquiry, nameOf(key.Declaration, m.bare), m.user}
	defined := named(m.strongMembers(m.bare), function.clue(), func(n name) bool { return n.matches(key.Declaration) })
	if len(defined) > 0 {
		return
	}
	m.note("key-function", "name", key.Name, "place", key.place())
	for _, symbol := range m.undefinedSymbols() {
		if strings.Contains(symbol, function.clue()) && parseName(symbol).matches(key.Declaration) {
			m.plain.sharing(demangled(symbol))
		}
	}
	if !function.isDestructor() {
		m.note("or-make-it-pure")
	}
	function.sourceOfDefinition()
	if d, found := m.inOtherScope(function.name); found {
		m.guessScope(function.name, d)
	}
	m.wholeClassAbsent(m.bare)
}

// keyFunction reads a class's key function from its source.
func (a *advisor) keyFunction(class string) (sighting, bool) {
	definition, found := a.class(class)
	if !found || definition.Is(outline.Template) || definition.source.Mentions("Q_OBJECT") {
		return sighting{}, false
	}
	all := definition.source.Outline().Declarations
	for _, d := range all {
		word, isMember := strings.CutPrefix(d.Name, class+"::")
		if !isMember || d.Kind != outline.Function || !d.Is(outline.InClass) || strings.Contains(word, "::") || d.Is(outline.Defined|outline.Inline|outline.Pure|outline.Static) {
			continue
		}
		if d.Is(outline.Virtual) || a.inheritsVirtual(definition, word, d, 0) {
			return sighting{definition.source, d}, d.Condition == definition.Condition
		}
	}
	return sighting{}, false
}

// inheritsVirtual tells whether a member is virtual because one of the class's bases says so.
func (a *advisor) inheritsVirtual(class sighting, word string, member outline.Declaration, depth int) bool {
	const deepest = 8
	namespace := strings.TrimSuffix(class.Name, lastPart(class.Name))
	for _, baseName := range class.Bases {
		base, found := a.class(namespace + baseName)
		if !found {
			base, found = a.class(baseName)
		}
		if !found || depth > deepest {
			continue
		}
		inherited := word
		if strings.HasPrefix(word, "~") {
			inherited = "~" + lastPart(base.Name)
		}
		isVirtual := func(d outline.Declaration) bool {
			return d.Name == base.Name+"::"+inherited && d.Is(outline.Virtual) && d.Is(outline.Const) == member.Is(outline.Const) &&
				slices.EqualFunc(d.Parameters, member.Parameters, outline.Parameter.CouldBe)
		}
		if slices.ContainsFunc(base.source.Outline().Declarations, isVirtual) || a.inheritsVirtual(base, inherited, member, depth+1) {
			return true
		}
	}
	return false
}

// guessKeyFunction does without the class's source.
func (m *missing) guessKeyFunction() {
	if class, found := m.class(m.bare); found && class.source.Mentions("Q_OBJECT") {
		m.guess(likely, "perhaps-moc", "header", class.source.Path).sharing("moc " + m.bare)
		return
	}
	m.wholeClassAbsent(m.bare)
	members := named(m.definitions().own, m.clue(), func(n name) bool { return n.scope == m.bare && n.table == "" })
	hasDestructor := slices.ContainsFunc(members, func(d definition) bool { return parseName(d.symbol).isDestructor() })
	if len(m.strongMembers(m.bare)) > 0 && !hasDestructor {
		m.guess(possible, "perhaps-destructor", "name", m.bare+"::~"+m.word)
	}
}
