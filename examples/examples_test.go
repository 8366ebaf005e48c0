package examples

import (
	"strings"
	"testing"
	"testing/fstest"
	"unicode"
)

func TestEveryExampleSpeaksBothLanguages(t *testing.T) {
	isHan := func(r rune) bool { return unicode.Is(unicode.Han, r) }
	for _, example := range All() {
		if len(example.Commands) == 0 {
			t.Errorf("%s has no command", example.ID)
		}
		texts := []Text{example.Title, example.Intro}
		for _, command := range example.Commands {
			texts = append(texts, command.Note)
		}
		for _, text := range texts {
			if text.English == "" || !strings.ContainsFunc(text.Chinese, isHan) {
				t.Errorf("%s lacks a language in %q", example.ID, text)
			}
		}
	}
}

func TestFind(t *testing.T) {
	first, ok := Find(First)
	if !ok || first.Commands[0].Fails || first.Files["crt0.o"] == nil || first.Files[ManifestName] != nil {
		t.Errorf("the first example must link, and have the runtime's files but not its manifest")
	}
	for _, id := range []string{"", "runtime", "../examples", "no-such-example"} {
		if _, ok := Find(id); ok {
			t.Errorf("found %q", id)
		}
	}
}

func TestFaultyManifestIsNamed(t *testing.T) {
	for manifest, want := range map[string]string{
		"version = 2":               "version is 2",
		"version = 1\ntitel = 1":    "unknown key titel",
		"version = 1\nruntime = 16": "must be 32 or 64",
		"version = 1\nrow = =":      "line 2",
	} {
		_, err := Load(fstest.MapFS{"x/example.toml": {Data: []byte(manifest)}}, "x")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "x/example.toml") {
			t.Errorf("%q gives %v, want the file's name and %q", manifest, err, want)
		}
	}
}

func TestALessonInAnotherEncodingIsNamed(t *testing.T) {
	const gbk = "## \xc1\xb4\xbd\xd3"
	_, err := Load(fstest.MapFS{"x/example.toml": {Data: []byte("version = 1")}, "x/lesson.zh.md": {Data: []byte(gbk)}}, "x")
	if err == nil || !strings.Contains(err.Error(), "x/lesson.zh.md: it is not UTF-8") {
		t.Error(err)
	}
}
