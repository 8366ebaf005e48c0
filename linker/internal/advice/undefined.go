package advice

import (
	"debug/elf"
	"iter"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/evidence"
	"glasslink/linker/record"
)

// missing is an inquiry about a name that nothing in the link defines.
type missing struct {
	*inquiry
	name
	user record.FileID // the first file that uses it, or None
}

func (q *inquiry) about(symbol string) *missing {
	user := q.firstUser(symbol)
	if user == record.None { // a library's reference to one version of a name is no mention of the name
		user, _ = q.referringFile()
	}
	return &missing{q, parseName(symbol), user}
}

// undefined gathers the evidence about an undefined reference. The order of the calls matters only between
// findings of one rank.
func (q *inquiry) undefined() {
	m := q.about(q.d.Facts["symbol"])
	m.plainMeaning()
	m.libraryOrder()
	if q.isSolved() || q.wholeArchiveLeftOn(m.user) {
		return
	}
	m.wrapping()
	m.scriptSymbol()
	m.freestanding()
	m.wellKnownLibrary()
	m.knownName()
	m.archivedSource()
	m.leftOutBinary()
	m.sourceOfDefinition()
	m.vtable()
	m.friendOfTemplate()
	m.main()
	if q.mayCompareNames() {
		m.definedLocally()
		m.underscore()
		m.namesakes()
	}
	// What follows is slow, and gives only guesses.
	if !q.isSolved() && q.mayCompareNames() {
		m.otherScope()
		m.misspelt()
		m.retired()
		m.renamedByMacro()
		m.installedLibrary()
		m.oldUser()
	}
}

// plainMeaning says what the error means for this kind of name, whatever the cause.
func (m *missing) plainMeaning() {
	m.plain.sharing(demangled(m.symbol)) // a constructor or destructor has several symbols
	switch {
	case m.symbol == "main":
		m.note("no-main").and("no-main-cure")
	case m.table != "":
		m.note("missing-vtable", "class", m.bare).sharing("tables of " + m.bare)
	case m.user != record.None && m.Files[m.user].Kind == record.SharedFile:
		m.note("needed-by-library", "symbol", m.symbol, "library", m.DisplayName(m.user))
	case m.isMangled() && (m.scope != "" || m.isTemplate):
		m.plainMember()
	default:
		m.note("never-defined", "symbol", m.symbol)
		m.declaredOnly()
	}
}

// isCalled tells whether the name is known to be a function's: by its symbol, or by a call at its first use.
func (m *missing) isCalled() bool {
	if m.isMangled() || len(m.d.Places) == 0 {
		return m.parameters != noParameters
	}
	id, known := m.FileNamed[m.d.Places[0].File]
	return known && m.Object(id) != nil && isBranch(m.codeBefore(id))
}

// firstUser is the first file whose reference to a name was not weak, or None.
func (a *advisor) firstUser(symbol string) record.FileID {
	for _, m := range a.Global(symbol).Mentions {
		if m.State == record.Undefined && m.File != record.None {
			return m.File
		}
	}
	return record.None
}

// A definition is a symbol with a file that defines it.
type definition struct {
	symbol string
	file   record.FileID
	entry  elfio.Symbol // of a local symbol
}

// symbolLists holds every definition among the inputs, whether or not the link took it.
type symbolLists struct {
	own, system []definition // the global ones, by whose file they are in
	locals      []definition // of the programmer's files
}

func (a *advisor) definitions() *symbolLists {
	if a.symbols != nil {
		return a.symbols
	}
	lists := &symbolLists{}
	for i, f := range a.Files {
		id := record.FileID(i)
		if !a.IsUserFile(id) {
			for symbol := range a.globalsOf(id) {
				lists.system = append(lists.system, definition{symbol: symbol, file: id})
			}
			continue
		}
		for symbol := range a.globalsOf(id) {
			lists.own = append(lists.own, definition{symbol: symbol, file: id})
		}
		for symbol, s := range evidence.Symbols(f.Data, elf.SHT_SYMTAB) {
			if s.Bind() == elf.STB_LOCAL && s.Section != elfio.Undefined && s.Type() != elf.STT_FILE && symbol != "" {
				lists.locals = append(lists.locals, definition{symbol, id, s})
			}
		}
	}
	a.symbols = lists
	return lists
}

func (a *advisor) globalsOf(id record.FileID) iter.Seq[string] {
	if a.Files[id].Kind == record.ObjectFile {
		return globalsOfObject(a.Files[id].Data)
	}
	return evidence.DefinedNames(a.Files[id])
}

func globalsOfObject(data []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for symbol, s := range evidence.Symbols(data, elf.SHT_SYMTAB) {
			if s.Bind() != elf.STB_LOCAL && s.Section != elfio.Undefined && !yield(symbol) {
				return
			}
		}
	}
}

// mayCompareNames tells whether there is time to compare one more name with every definition. A link with
// hundreds of undefined names and a million symbols must still fail quickly.
func (a *advisor) mayCompareNames() bool {
	const mostComparisons = 8_000_000
	lists := a.definitions()
	a.compared += len(lists.own) + len(lists.system) + len(lists.locals)
	return a.compared <= mostComparisons
}
