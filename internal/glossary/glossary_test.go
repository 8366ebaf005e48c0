package glossary

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"glasslink/examples"
	"glasslink/internal/lang"
)

func hasChinese(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

func TestEveryTermIsInBothLanguages(t *testing.T) {
	if len(All()) == 0 {
		t.Fatal("the glossary is empty")
	}
	for _, term := range All() {
		if term.Name.In(lang.English) == "" || term.Name.In(lang.Chinese) == "" {
			t.Errorf("%s lacks a name", term.ID)
		}
		if english := term.Meaning.In(lang.English); !strings.HasSuffix(english, ".") || hasChinese(english) {
			t.Errorf("%s has no meaning in English sentences: %q", term.ID, english)
		}
		if chinese := term.Meaning.In(lang.Chinese); !strings.HasSuffix(chinese, "。") || !hasChinese(chinese) {
			t.Errorf("%s has no meaning in Chinese sentences: %q", term.ID, chinese)
		}
	}
}

func TestSeeAndLessonLeadSomewhere(t *testing.T) {
	lessons := map[string]bool{}
	for _, example := range examples.All() {
		lessons[example.ID] = example.Lesson.English != ""
	}
	for _, term := range All() {
		if term.Lesson != "" && !lessons[term.Lesson] {
			t.Errorf("%s names the lesson %q, and there is none", term.ID, term.Lesson)
		}
		if len(term.See) == 0 {
			t.Errorf("%s leads to no other term", term.ID)
		}
		for _, id := range term.See {
			if _, ok := Find(id); !ok || id == term.ID {
				t.Errorf("%s says to see %q, which is not another term", term.ID, id)
			}
		}
	}
}

func TestAWordNamesOneTerm(t *testing.T) {
	owners := map[string]string{}
	for _, term := range All() {
		for _, word := range term.Words {
			if owner, taken := owners[strings.ToLower(word)]; taken {
				t.Errorf("%q names both %s and %s", word, owner, term.ID)
			}
			if utf8.RuneCountInString(word) < 2 {
				t.Errorf("%q, of %s, is short enough to be found inside other words", word, term.ID)
			}
			owners[strings.ToLower(word)] = term.ID
		}
	}
}

func TestIDsAreInOrderAndDistinct(t *testing.T) {
	all := All()
	for i, term := range all[1:] {
		if before := all[i].ID; before >= term.ID {
			t.Errorf("%q comes after %q", term.ID, before)
		}
	}
}

func TestNoKeyIsMisspelt(t *testing.T) {
	var file struct{ Term []Term }
	if meta, err := toml.Decode(source, &file); err != nil || len(meta.Undecoded()) > 0 {
		t.Errorf("unknown keys %v, error %v", meta.Undecoded(), err)
	}
}

func TestFind(t *testing.T) {
	if term, ok := Find("relocation"); !ok || !slices.Contains(term.Words, "重定位") {
		t.Errorf("relocation gave %+v, %v", term, ok)
	}
	if term, ok := Find("no-such-term"); ok {
		t.Errorf("an unknown ID gave %+v", term)
	}
}
