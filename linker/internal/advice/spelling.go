package advice

import (
	"slices"
	"strings"
	"unicode"

	"glasslink/linker/internal/evidence"
	"glasslink/linker/outline"
	"glasslink/linker/record"
)

// misspelt guesses that the name is a slip for one that is defined. It prefers the programmer's own.
func (m *missing) misspelt() {
	// The compiler checks a member's definition and its uses against the class, so neither can be misspelt.
	if m.table != "" || m.isMember() || strings.HasPrefix(m.word, "operator") {
		return
	}
	var best definition
	var bestSlip slip
	consider := func(d definition, suits func(name) bool) {
		if isMangled(d.symbol) != m.isMangled() || max(len(d.symbol)-len(m.symbol), len(m.symbol)-len(d.symbol)) > 3 {
			return
		}
		other := parseName(d.symbol)
		if s := slipBetween(m.word, other.word); s > bestSlip && other.scope == m.scope && other.parameters == m.parameters && suits(other) {
			best, bestSlip = d, s
		}
	}
	for _, d := range m.definitions().own {
		consider(d, m.couldBeMeant)
	}
	for _, d := range m.definitions().locals {
		if d.file == m.user { // a jump to a label of its own, or a call of a static function
			consider(d, m.couldBeMeant)
		}
	}
	if bestSlip != noSlip {
		m.guess(likely, "near-miss", "symbol", best.symbol, "file", m.DisplayName(best.file))
		return
	}
	// The system's libraries have so many short names that almost any short name resembles one.
	const shortest = 5
	if len(m.word) >= shortest && !m.isInOwnHeader() {
		for _, d := range m.definitions().system {
			consider(d, func(other name) bool { return strings.EqualFold(other.word[:1], strings.TrimLeft(m.word+"x", "_")[:1]) })
		}
	}
	if bestSlip != noSlip {
		m.guess(possible, "near-miss", "symbol", best.symbol, "file", m.DisplayName(m.fileToShow(best.file)))
	}
}

// couldBeMeant tells whether another name could be this one's definition. It is not if one file declares or
// uses both, for then the programmer knows of two.
func (m *missing) couldBeMeant(other name) bool {
	for source := range m.declarationsOf(m.name) {
		declares := func(n name) bool {
			return slices.ContainsFunc(source.Outline().Declarations, func(d outline.Declaration) bool { return n.matches(d) && !d.Is(outline.Defined) })
		}
		if declares(m.name) && declares(other) {
			return false
		}
	}
	return other.symbol != "main" || m.d.Code == "no-entry"
}

// fileToShow returns the file to name as the source of a definition. For a member of a system archive that
// is the archive, because the member's name means nothing to the programmer.
func (a *advisor) fileToShow(id record.FileID) record.FileID {
	if a.IsUserFile(id) {
		return id
	}
	return a.Container(id)
}

// A slip is a way to mistype a name. The likelier ones are greater.
type slip uint8

const (
	noSlip slip = iota
	wrongLetter
	lostLetter
	swappedLetters
	wrongCase // or underscores
)

func slipBetween(a, b string) slip {
	const shortest = 3
	switch {
	case a == b:
		return noSlip
	case strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", "")):
		return wrongCase
	case min(len(a), len(b)) < shortest:
		return noSlip
	}
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	x, y := a[start:len(a)-end], b[start:len(b)-end]
	// Names such as getX and getY, get_x and get_y, or sum1 and sum2 are a family, and no slip.
	isLabel := end == 0 && (strings.HasSuffix(a[:start], "_") || strings.ToUpper(x+y) == x+y)
	switch {
	case len(x) == 2 && len(y) == 2 && x[0] == y[1] && x[1] == y[0]:
		return swappedLetters
	case len(x) > 1 || len(y) > 1 || isLabel || strings.TrimFunc(x+y, unicode.IsDigit) == "":
		return noSlip
	case x == "" || y == "":
		return lostLetter
	case len(a) == shortest, start == 0 && strings.ContainsAny(x, "gs") && strings.ContainsAny(y, "gs"): // get and set
		return noSlip
	}
	return wrongLetter
}

// underscore explains a name that differs from a defined one by the decoration of another system: macOS and
// 32-bit Windows put an underscore before each C name, and Windows may add @ and the size of the arguments.
func (m *missing) underscore() {
	if m.isMangled() {
		return
	}
	plain, lists := undecorated(m.symbol), m.definitions()
	if plain != m.symbol && m.tool(m.user) != evidence.Compiler {
		isPlain := func(d definition) bool { return d.symbol == plain }
		if slices.ContainsFunc(lists.own, isPlain) || slices.ContainsFunc(lists.system, isPlain) || wellKnownDefining(plain) != "" {
			m.decorated(m.symbol, plain, m.user)
			return
		}
	}
	for _, d := range slices.Concat(lists.own, lists.locals) {
		// _start has its underscore on Linux too, and lacks it on macOS.
		if d.symbol != m.symbol && undecorated(d.symbol) == m.symbol && d.symbol != "_start" && m.tool(d.file) != evidence.Compiler {
			f := m.decorated(d.symbol, m.symbol, d.file)
			if slices.Contains(lists.locals, d) {
				f.and("also-not-global", "directive", syntaxOf(m.tool(d.file)).global+" "+m.symbol)
			}
			return
		}
	}
}

func (m *missing) decorated(symbol, plain string, file record.FileID) *finding {
	return m.prove(inTheLink, "foreign-underscore", "symbol", symbol, "name", plain, "file", m.DisplayName(file)).sharing("underscores in " + m.Files[file].Name)
}

func undecorated(symbol string) string {
	if stem, size, found := strings.Cut(symbol, "@"); found && strings.Trim(size, "0123456789") == "" {
		symbol = stem
	}
	return strings.TrimPrefix(symbol, "_")
}
