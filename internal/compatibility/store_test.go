package compatibility

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// formatStore gives a line for each key: the key, a tab, and its value. Text is a Go string, and
// anything else is gzipped and in base64.
func (r release) formatStore(store map[string][]byte) (text []byte) {
	for _, key := range slices.Sorted(maps.Keys(store)) {
		value := store[key]
		if utf8.Valid(value) && !slices.Contains(value, 0) {
			text = fmt.Appendf(text, "%s\t%#q\n", key, value)
			continue
		}
		var zipped bytes.Buffer
		zipper := gzip.NewWriter(&zipped)
		_, err := zipper.Write(value)
		r.must(errors.Join(err, zipper.Close()))
		text = fmt.Appendf(text, "%s\t%s\n", key, base64.StdEncoding.EncodeToString(zipped.Bytes()))
	}
	return text
}

func (r release) store() map[string][]byte {
	store := map[string][]byte{}
	for line := range strings.Lines(string(r.read("store.txt"))) {
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if text, err := strconv.Unquote(value); err == nil {
			store[key] = []byte(text)
			continue
		}
		unzipper, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(value)))
		r.must(err)
		store[key], err = io.ReadAll(unzipper)
		r.must(err)
	}
	return store
}

// desks says how the student gets to each piece of work that writeStore left, and what must be there.
var desks = map[string]struct{ arrive, check func(*page) }{
	"own files": {func(*page) {}, func(p *page) {
		p.wantListed(append(slices.Collect(maps.Keys(ownFiles)), "main.o", "库/libtwice.a", "build/app")...)
		for name, text := range ownFiles {
			p.wantFile(name, text)
		}
		p.wantFile("main.o", string(p.read("lesson/main.o")))
		p.wantFile("build/app", string(p.read("app")))
	}},
	"good link": {func(*page) {}, func(p *page) {
		p.wantCommand(ownLink)
		p.wantText("Linked build/app", "libtwice.a(twice.o)")
		p.wantFile("build/app", string(p.read("app")))
		if p.misplacedData() {
			p.wantText("The same link now gives other bytes than build/app has")
		} else {
			p.wantFile("the result", string(p.read("app")))
		}
	}},
	"failed link": {example("library-order"), func(p *page) {
		p.wantCommand(failedLink)
		p.wantText("The link failed", "undefined reference to `square'")
	}},
	"changed example": {example("clobber"), func(p *page) {
		p.wantListed("crt0.o", "libmini.a", "main.c", "main.o", "minus.o", "prog", "reset.c", "reset.o", "today.o", "years.c", "years.o")
		p.wantFile("years.c", note)
	}},
	"lesson": {example("merging"), func(p *page) { p.wantText("Step 2 of", "Padding") }},
	"added lesson": {func(p *page) { p.choose("Week 7: archives") }, func(p *page) {
		p.wantText("Step 2 of 2", "In its place")
		p.wantCommand("./mine one two")
		p.wantListed("crt0.o", "libmini.a", "libtwice.a", "main.c", "main.o", "mine", "notes/order.txt", "twice.c")
		p.wantFile("twice.c", note)
		p.wantFile("main.o", string(p.read("lesson/main.o")))
		p.run("./mine; echo status $?") // a stored program can still be run
		p.wantText("status 42")
	}},
	"recipe": {func(p *page) { p.choose("Week 7: archives") }, func(p *page) {
		p.press("Build and run")
		if want := "ld -s -z noseparate-code -o mine crt0.o main.o libtwice.a libmini.a && ./mine one two"; !strings.HasSuffix(p.command, want) {
			p.Errorf("Build and run gives %q, which does not end in %q", p.command, want)
		}
	}},
	"added exercise": {func(p *page) { p.choose("One of each kind") }, (*page).wantHomework},
	"practice": {example("practice-relocation"), func(p *page) {
		p.send("check")
		p.wantText("Problem "+seed, "6 of 6 points")
	}},
	"opened link": {func(p *page) { p.do("visit", p.link()) }, func(p *page) {
		p.wantFile("add.c", note)
		p.wantText("Step 2 of")
	}},
	"opened address": {func(p *page) { p.do("visit", inlineAddress) }, func(p *page) { p.wantFile("a.txt", note) }},
}

func example(id string) func(*page) { return func(p *page) { p.do("example", id) } }

// The store is opened as the release left it, and again as today's code leaves it, which may
// have moved everything to a new format.
func checkStore(r release) {
	first := r.open(r.store(), "")
	for _, p := range []*page{first, first.reload()} {
		if p.language != "zh-Hans" || p.theme != "dark" || p.control("演示")["aria-pressed"] != "true" {
			r.Errorf("the language is %q, the theme is %q, and Lecture is %v", p.language, p.theme, p.control("演示"))
		}
		p.do("language", "en")
		p.wantOpen("Layout")
	}
	for name, desk := range desks {
		r.Run(name, func(t *testing.T) {
			r := release{t, r.folder, r.program}
			arrive := func(store map[string][]byte) *page {
				p := r.open(store, "")
				p.do("language", "en")
				desk.arrive(p)
				return p
			}
			desk.check(arrive(r.store()))
			if t.Failed() {
				return
			}
			t.Log("The store is whole at first. Now the page is reloaded before and after the student arrives.")
			desk.check(arrive(first.store).reload())
		})
	}
	// A link in course notes is followed in a new tab.
	p := r.open(r.store(), r.link()+"&lang=en")
	p.wantFile("add.c", note)
}
