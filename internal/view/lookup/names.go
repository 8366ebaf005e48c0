package lookup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"glasslink/internal/objfile"
)

// This file compares a typed name with the names in a file.

// A fit is how well a name answers what was typed.
type fit int

// The fits are in order, the worst first. From partly on, the name is what was asked for.
const (
	unlike fit = iota
	containing
	misspelt
	partly // the typed name lacks only its parameters, its class, or the number that gcc gives a static variable
	exact
)

// A matcher holds a typed name in the forms in which it is compared.
type matcher struct{ typed, squeezed, lower string }

func newMatcher(typed string) matcher {
	typed = strings.TrimSuffix(typed, ":")
	squeezed := squeeze(typed)
	return matcher{typed, squeezed, strings.ToLower(withoutParameters(squeezed))}
}

// squeeze drops what people spell in different ways.
func squeeze(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, " ", ""), "(void)", "()")
}

func withoutParameters(name string) string {
	if i := strings.LastIndexByte(name, '('); i > 0 {
		return name[:i]
	}
	return name
}

func (m matcher) fit(name string) fit {
	if name == m.typed {
		return exact
	}
	name, _, _ = strings.Cut(name, "@") // a version
	bare := name
	if strings.HasPrefix(name, "_Z") {
		whole, _, _ := strings.Cut(objfile.Demangle(name), " [")
		if name == m.typed || squeeze(whole) == m.squeezed || squeeze(objfile.Demangle(name)) == m.squeezed {
			return exact
		}
		bare = squeeze(objfile.SourceSpelling(name, demangle.NoParams))
		if template, _, _ := strings.Cut(bare, "<"); bare == m.squeezed || template == m.squeezed ||
			strings.HasSuffix(bare, "::"+m.squeezed) || strings.HasSuffix(squeeze(whole), "::"+m.squeezed) {
			return partly
		}
	} else if name == m.typed || name+"()" == m.squeezed {
		return exact
	} else if suffix, ok := strings.CutPrefix(name, m.typed+"."); ok && strings.Trim(suffix, "0123456789") == "" {
		return partly
	}
	switch lower := strings.ToLower(bare); {
	case m.lower == "":
	case isSlip(m.lower, lower) || lower == "."+m.lower:
		return misspelt
	case len(m.lower) >= 3 && strings.Contains(lower, m.lower):
		return containing
	}
	return unlike
}

// isSlip tells whether two names differ by at most one letter added, dropped or changed, or by two that are swapped.
func isSlip(a, b string) bool {
	if a == b || min(len(a), len(b)) < 3 {
		return a == b
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

// A named is something with a name that may be the one that was typed.
type named struct {
	name  string
	fit   fit
	isOwn bool
	// place is a function because only a few of the names are ever offered.
	place func(plus int64) Place
}

// best gives the names that were asked for or, if there are none, those that are near, the likeliest first.
func best(all []named) (chosen []named, asked bool) {
	slices.SortStableFunc(all, func(a, b named) int {
		return cmp.Or(cmp.Compare(b.fit, a.fit), cmp.Compare(rank(a), rank(b)), cmp.Compare(len(a.name), len(b.name)))
	})
	if len(all) == 0 || all[0].fit < partly {
		return all, false
	}
	top := all[0].fit
	return slices.DeleteFunc(all, func(n named) bool { return n.fit != top }), true
}

func rank(n named) int {
	if n.isOwn {
		return 0
	}
	return 1
}
