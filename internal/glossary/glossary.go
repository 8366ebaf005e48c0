// Package glossary defines the words of linking, in both languages, for a reader who knows only C.
package glossary

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/BurntSushi/toml"

	"glasslink/internal/lang"
)

// Term is one entry of the glossary. Its slices are shared, and must not be changed.
type Term struct {
	ID            string // what a lesson's term: link names
	Name, Meaning Text
	// Words are the spellings by which the views name the term, in either language. They leave out
	// what is also an everyday word, such as "data", and single Chinese characters: 节 is in 字节.
	Words  []string
	Lesson string   // the ID of the example that teaches it, or empty if none does
	See    []string // the IDs of related terms
}

// Text is plain text in both languages. It is not a format, as a lang.Message is, so it may hold %.
type Text struct {
	English string `toml:"en"`
	Chinese string `toml:"zh"`
}

// In gives the text in l.
func (t Text) In(l lang.Lang) string {
	if l == lang.Chinese {
		return t.Chinese
	}
	return t.English
}

//go:embed glossary.toml
var source string

var (
	parseOnce sync.Once
	terms     []Term
)

func parsed() []Term {
	parseOnce.Do(func() {
		var file struct{ Term []Term }
		if _, err := toml.Decode(source, &file); err != nil {
			panic(err) // the text is embedded, so the tests find a fault before a user can
		}
		terms = file.Term
	})
	return terms
}

// All lists the terms in the order of their IDs.
func All() []Term { return slices.Clone(parsed()) }

// Find gives the term with this ID.
func Find(id string) (Term, bool) {
	for _, term := range parsed() {
		if term.ID == id {
			return term, true
		}
	}
	return Term{}, false
}
