package errorindex

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"glasslink/examples"
)

func entries(t *testing.T) map[string]Entry {
	groups, err := Load(os.DirFS("../../docs"))
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]Entry{}
	for _, group := range groups {
		for _, e := range group.Entries {
			all[e.Code] = e
		}
	}
	return all
}

func TestEachEntryIsWhole(t *testing.T) {
	isHan := func(r rune) bool { return unicode.Is(unicode.Han, r) }
	for code, e := range entries(t) {
		for _, text := range []examples.Text{e.Meaning, e.More, e.About} {
			if (text.English != "") != strings.ContainsFunc(text.Chinese, isHan) {
				t.Errorf("%s lacks a language: %q", code, text)
			}
		}
		if e.Command == "" && e.About.English == "" {
			t.Errorf("%s has no example, and does not say why", code)
		}
		if strings.HasPrefix(e.Meaning.English, "The same") || strings.HasPrefix(e.Meaning.English, "That ") {
			t.Errorf("the manual's row for %s cannot be read alone: %s", code, e.Meaning.English)
		}
	}
}

// A code that the manual took for a note's would be a dead link in the playground.
func TestEachCodeThatIsGivenASeverityHasAnEntry(t *testing.T) {
	all, root, found := entries(t), os.DirFS("../.."), 0
	reported := regexp.MustCompile(`(?:report\.(?:Error|Warning)\(|diag\.(?:Error|Warning|Caution|Info), (?:[\w.]+\()?)"([a-z-]+)"[,)]`)
	for _, folder := range []string{"linker", "internal"} {
		err := fs.WalkDir(root, folder, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(root, name)
			for _, match := range reported.FindAllSubmatch(source, -1) {
				found++
				if _, ok := all[string(match[1])]; !ok {
					t.Errorf("%s reports %s, which has no entry", name, match[1])
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if found < len(all)/2 {
		t.Errorf("only %d places that report a code were found", found)
	}
}
