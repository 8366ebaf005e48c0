package advice

import (
	"debug/elf"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"glasslink/linker/internal/nearby"
	"glasslink/linker/outline"
	"glasslink/linker/record"
)

// namesakes looks at the definitions that are spelt as this name is in the source, and yet have another
// symbol. C++ mangles a function's parameter types into its symbol, and C does not.
func (m *missing) namesakes() {
	if m.table != "" {
		return
	}
	isNamesake := func(other name) bool { return other.bare == m.bare && other.symbol != m.symbol && other.table == "" }
	own := named(m.definitions().own, m.clue(), isNamesake)
	system := named(m.definitions().system, m.clue(), isNamesake)
	for _, d := range slices.Concat(own, system) {
		if m.otherABI(d) {
			return
		}
	}
	for _, d := range own {
		facts := []any{"symbol", d.symbol, "wanted", m.symbol, "name", m.bare, "file", m.DisplayName(d.file)}
		switch {
		case m.isCalled() && m.Global(d.symbol).Type == elf.STT_OBJECT, m.isVariable() && parseName(d.symbol).parameters != noParameters:
			m.guess(likely, "perhaps-other-kind", facts...)
		case !isMangled(d.symbol):
			m.prove(inTheLink, "defined-in-c", facts...).sharing("C names in " + m.Files[d.file].Name)
		case !m.isMangled() && parseName(d.symbol).parameters != noParameters:
			m.prove(inTheLink, "defined-in-cxx", facts...).sharing("C++ names in " + m.Files[d.file].Name)
		case m.isMangled() && m.otherSignature(d):
		default:
			continue
		}
		return
	}
	// The C library has many everyday words, such as remove and index, and a C++ function may share one.
	if i := slices.IndexFunc(system, func(d definition) bool { return !isMangled(d.symbol) }); i >= 0 && !m.hasOwnTypes() && !m.isInOwnHeader() {
		m.guess(possible, "perhaps-c-function", "name", m.bare, "file", m.DisplayName(m.fileToShow(system[i].file)))
	}
}

// isVariable tells whether the name is known to be a variable's. C++ does not mangle a global variable.
func (m *missing) isVariable() bool {
	if s, found := m.declaration(); found {
		return s.Kind == outline.Variable
	}
	return !m.isCalled() && m.user != record.None && outline.IsCXX(m.Source(m.user))
}

// hasOwnTypes tells whether a function takes something that no C function could.
func (m *missing) hasOwnTypes() bool {
	return strings.ContainsAny(demangled(m.symbol), "&<:")
}

// otherSignature guesses that a definition with other parameters was meant for this declaration. It may as
// well be another overload, which the sources can show.
func (m *missing) otherSignature(d definition) bool {
	other := parseName(d.symbol)
	if m.isTemplate || other.isTemplate {
		return false
	}
	declared, inSource := 0, map[*nearby.Source]int{}
	for source, d := range m.survey.Declarations(m.clue()) {
		if d.Name == m.bare && d.Kind == outline.Function && (!d.Is(outline.Defined) || d.Is(outline.InClass)) && m.linked().isRead(source) {
			inSource[source]++
			declared = max(declared, inSource[source])
		}
	}
	isUsed := slices.ContainsFunc(m.Global(d.symbol).Mentions, func(mention record.Mention) bool {
		return mention.File == m.user && mention.File != d.file
	})
	facts := []any{"symbol", d.symbol, "wanted", m.symbol, "name", m.bare, "file", m.DisplayName(d.file)}
	switch {
	case declared > 1 || isUsed || declared == 0 && m.isSurelyMember() && m.word == lastPart(m.scope):
		return false
	case m.isMember():
		// The compiler held each to its class, so the two files saw different classes.
		m.guess(likely, "perhaps-other-header", append(facts, "class", m.scope)...)
	default:
		m.guess(likely, "other-signature", facts...)
	}
	return true
}

// libraryABIs lists the inline namespaces by which the C++ libraries keep apart types that are laid out
// differently, such as the two kinds of std::string.
var libraryABIs = []string{"__debug::", "__1::", "__cxx11::"}

// otherABI tells whether a definition is this very function, compiled for another ABI of the C++ library.
// If so, it records which flag tells the two apart.
func (m *missing) otherABI(d definition) bool {
	wanted, defined := demangled(m.symbol, demangle.Verbose), demangled(d.symbol, demangle.Verbose)
	if m.user == record.None || withoutABI(wanted) != withoutABI(defined) {
		return false
	}
	// with names the file whose symbol has a mark, and then the other.
	with := func(marks ...string) (facts []any) {
		has := func(text string) bool {
			return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
		}
		switch user, definer := m.DisplayName(m.user), m.DisplayName(m.fileToShow(d.file)); {
		case has(wanted) && !has(defined):
			return []any{"symbol", d.symbol, "file", definer, "with", user, "without", definer}
		case has(defined) && !has(wanted):
			return []any{"symbol", d.symbol, "file", definer, "with", definer, "without", user}
		}
		return nil
	}
	var f *finding
	if facts := with("std::__1::"); facts != nil {
		f = m.prove(inTheLink, "other-cxx-library", facts...)
	} else if facts := with("__debug::"); facts != nil {
		f = m.prove(inTheLink, "debug-containers", facts...)
	} else if facts := with("__cxx11::", "[abi:cxx11]"); facts != nil {
		f = m.prove(inTheLink, "old-string-abi", facts...)
	} else if facts := with(" noexcept"); facts != nil {
		f = m.prove(inTheLink, "noexcept-in-type", facts...)
		if a, b := m.CompiledWith(m.user, "-std="), m.CompiledWith(d.file, "-std="); a != "" && b != "" && a != b {
			f.and("compiled-with", "file", m.DisplayName(m.user), "flag", a).and("compiled-with", "file", m.DisplayName(d.file), "flag", b)
		}
	} else {
		return false
	}
	f.sharing("ABI of " + m.Files[m.Container(d.file)].Name)
	return true
}

func withoutABI(signature string) string {
	for _, mark := range append([]string{"[abi:cxx11]", " noexcept", " "}, libraryABIs...) {
		signature = strings.ReplaceAll(signature, mark, "")
	}
	return signature
}

// otherScope guesses that a definition lacks this name's class or namespace, or has one too many.
func (m *missing) otherScope() {
	if d, found := m.inOtherScope(m.name); found {
		m.guessScope(m.name, d)
	}
}

func (a *advisor) inOtherScope(n name) (definition, bool) {
	found := named(a.definitions().own, n.clue(), func(other name) bool {
		// Unrelated classes often have members of the same name, so a match counts only if one scope is a part
		// of the other.
		isPart := isPartOf(other.scope, n.scope) || isPartOf(n.scope, other.scope)
		return other.word == n.word && isPart && other.table == "" && (other.parameters == n.parameters || !n.isMangled())
	})
	for _, d := range found {
		// A function that another file calls by its own name is what it seems.
		if !slices.ContainsFunc(a.Global(d.symbol).Mentions, func(m record.Mention) bool { return m.State == record.Undefined }) {
			return d, n.table == ""
		}
	}
	return definition{}, false
}

// isPartOf tells whether a scope is another without its first or its last qualifiers.
func isPartOf(part, whole string) bool {
	return part == "" && whole != "" || strings.HasPrefix(whole, part+"::") || strings.HasSuffix(whole, "::"+part)
}

func (q *inquiry) guessScope(n name, d definition) {
	if len(parseName(d.symbol).bare) < len(n.bare) {
		q.guess(likely, "perhaps-unqualified", "symbol", d.symbol, "file", q.DisplayName(d.file), "name", n.bare).sharing("scope " + n.scope)
	} else {
		q.guess(likely, "other-scope", "symbol", d.symbol, "file", q.DisplayName(d.file))
	}
}
