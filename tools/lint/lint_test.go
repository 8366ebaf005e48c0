package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestEachRuleRefusesItsFaultAndNoMore(t *testing.T) {
	for source, want := range map[string]string{
		"package b\nfunc f() { if n := g(); n > 0 {} }":              "",
		"package b\nfunc f() { switch n := g(); n {} }":              "",
		"package b\nfunc f() { for g(); h(); {} }":                   "",
		"package b\n// The kinds of slot take two words.\nvar x int": "",
		"package a_test": "",
		"package b\nfunc f() { if n = g(); n > 0 {} }":      "b.go:2:15: this initialiser",
		"package b\nfunc f() { if x {} else if g(); y {} }": "b.go:2:28: this initialiser",
		"package b\nfunc f() { switch n++; {} }":            "b.go:2:19: this initialiser",
		"package b\nfunc f() { switch g(); x.(type) {} }":   "b.go:2:19: this initialiser",
		"package b\n// The kinds.\nconst x = 1":             "b.go:2:1: this comment",
		"package a":                                         "is also called a",
	} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, fstest.MapFS{"a/a.go": {Data: []byte("package a")}, "b/b.go": {Data: []byte(source)}}); err != nil {
			t.Fatal(err)
		}
		findings, err := lint([]string{dir})
		if got := strings.Join(findings, "\n"); err != nil || (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%q gives %q and %v, want %q", source, got, err, want)
		}
	}
}

func TestAFolderWithoutGoIsAnError(t *testing.T) {
	if _, err := lint([]string{t.TempDir()}); err == nil {
		t.Error("nothing was checked, and that passed")
	}
}
