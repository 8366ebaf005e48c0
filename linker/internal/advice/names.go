package advice

import (
	"iter"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"glasslink/linker/diag"
	"glasslink/linker/record"
)

// definitions gives every global name that some input defines, whether or not the link took it.
func (in *inputs) definitions() iter.Seq2[string, record.FileID] {
	return func(yield func(string, record.FileID) bool) {
		for i := range in.Symbols {
			if s := &in.Symbols[i]; !s.Local && definer(s) != record.None && !yield(s.Name, definer(s)) {
				return
			}
		}
		for id, f := range in.Files {
			for name := range offers(f) {
				if !yield(name, record.FileID(id)) {
					return
				}
			}
		}
	}
}

func isMangled(name string) bool { return strings.HasPrefix(name, "_Z") }

// bare is a name as the source spells it, without a C++ function's parameters.
func bare(name string) string {
	const longestAsPowerOfTwo = 12
	return demangle.Filter(name, demangle.NoParams, demangle.MaxLength(longestAsPowerOfTwo))
}

func sameInSource(a, b string) bool { return bare(a) == bare(b) }

// otherLanguage explains a name that is defined under the same spelling but another symbol. C++
// puts a function's parameter types into its symbol, and C does not.
func (a *advisor) otherLanguage(d *diag.Diagnostic, name string) bool {
	spelling := bare(name)
	word := unqualified(spelling)
	for other, file := range a.definitions() {
		if other == name || !strings.Contains(other, word) || bare(other) != spelling {
			continue
		}
		facts := []any{"symbol", other, "wanted", name, "name", spelling, "file", a.called(file)}
		switch {
		case !isMangled(other):
			note(d, "defined-in-c", facts...)
		case !a.own(file):
			continue
		case !isMangled(name):
			note(d, "defined-in-cxx", facts...)
		default:
			note(d, "other-signature", facts...)
		}
		return true
	}
	return false
}

// otherScope explains a C++ name that the programmer defines, but in another class or namespace.
func (a *advisor) otherScope(d *diag.Diagnostic, name string) bool {
	word := unqualified(bare(name))
	for other, file := range a.definitions() {
		if !strings.Contains(other, word) || !isMangled(other) || !a.own(file) {
			continue
		}
		// Two classes often have members of one name, so only a missing qualifier is worth a word.
		if short, long := bare(name), bare(other); strings.HasSuffix(long, "::"+short) || strings.HasSuffix(short, "::"+long) {
			note(d, "other-scope", "symbol", other, "file", a.called(file))
			return true
		}
	}
	return false
}

// unqualified is the last part of a C++ name. Its mangled form holds it too, which saves demangling most.
func unqualified(name string) string { return name[strings.LastIndex(name, ":")+1:] }

// misspelt explains a name that is one slip away from a defined one, the programmer's own if possible.
func (a *advisor) misspelt(d *diag.Diagnostic, name string) bool {
	spelling := bare(name)
	found, foundIn := "", record.FileID(record.None)
	for other, file := range a.definitions() {
		if isMangled(other) != isMangled(name) || max(len(other)-len(name), len(name)-len(other)) > 2 || !isSlip(spelling, bare(other)) {
			continue
		}
		// The system's libraries have so many short names that one of them is near to anything.
		if a.own(file) {
			found, foundIn = other, file
			break
		} else if found == "" && len(spelling) >= 5 && other[0] != '_' {
			found, foundIn = other, file
		}
	}
	if found != "" {
		note(d, "near-miss", "symbol", found, "file", a.called(a.shown(foundIn)))
	}
	return found != ""
}

// shown is the file to name for a definition: of the system's archives, the members are no help.
func (in *inputs) shown(id record.FileID) record.FileID {
	if in.own(id) {
		return id
	}
	return in.holder(id)
}

// isSlip tells whether two names differ only in case and underscores, or by one letter added,
// dropped, changed or swapped with its neighbour.
func isSlip(a, b string) bool {
	if a == b {
		return false
	}
	if strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", "")) {
		return true
	}
	if min(len(a), len(b)) < 3 {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
