package problem

import (
	"regexp"
	"strings"
	"testing"

	"glasslink/internal/lang"
	"glasslink/internal/retype"
	"glasslink/internal/view"
	"glasslink/linker/diag"
)

func TestTheFixIsOfferedInTheStudentsWords(t *testing.T) {
	gcc := retype.Driver{Args: []string{"gcc", "m.c"}, Dir: "/home/student"}
	for name, c := range map[string]struct {
		typed       retype.Command
		shows, hide string
	}{
		"typed":   {retype.Command{Line: "gcc m.c", Dir: gcc.Dir, Words: [][]string{{"gcc"}, {"m.c"}}, Driver: gcc}, "(cd ../ &amp;&amp; gcc m.c -lm)", "/tmp/"},
		"by make": {retype.Command{Line: "make", Dir: gcc.Dir, Words: [][]string{{"make"}}, Driver: gcc}, "Makefile, script or function", "/tmp/"},
		"unknown": {retype.Command{}, "give gcc", "Apply this fix"},
	} {
		link := &view.Link{Typed: c.typed, Args: []string{"/usr/lib/crt1.o", "/tmp/m.o", "-lc"}, Diagnostics: []diag.Diagnostic{{
			Severity: diag.Error, Message: diag.Message{Code: "undefined-reference"}, Places: []diag.Place{{File: "/tmp/m.o"}},
			Notes: []diag.Message{{Code: "gcc-inputs", Facts: diag.Facts{"driver": "gcc", "inputs": "/tmp/m.o -lm"}}},
			Fix:   []string{"/usr/lib/crt1.o", "/tmp/m.o", "-lm", "-lc"},
		}}}
		var page strings.Builder
		if err := HTML(&view.Context{Dir: "/home/student/sub", Link: link}).Render(&page); err != nil {
			t.Fatal(err)
		}
		if text := tag.ReplaceAllString(page.String(), ""); !strings.Contains(text, c.shows) || strings.Contains(page.String(), c.hide) {
			t.Errorf("%s: want %q and no %q in\n%s", name, c.shows, c.hide, page.String())
		}
	}
}

var tag = regexp.MustCompile(`<[^>]*>`)

func TestACodeLinksToItsPageOnlyWhereThereAreSuchPages(t *testing.T) {
	link := &view.Link{Diagnostics: []diag.Diagnostic{{Severity: diag.Error, Message: diag.Message{Code: "no-input-files"}}}}
	for _, hasPages := range []bool{false, true} {
		var page strings.Builder
		if err := HTML(&view.Context{Lang: lang.Chinese, Link: link, HasPages: hasPages}).Render(&page); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(page.String(), `href="learn/zh/errors/no-input-files.html"`) != hasPages {
			t.Errorf("with HasPages %v:\n%s", hasPages, page.String())
		}
	}
}
