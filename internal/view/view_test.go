package view

import (
	"regexp"
	"strings"
	"testing"

	g "maragu.dev/gomponents"
	"pgregory.net/rapid"

	"glasslink/internal/display"
	"glasslink/internal/selection"
)

func TestASelectionSurvivesTheTripThroughThePage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := string(rapid.SliceOf(rapid.Byte()).Draw(t, "name"))
		want := Selection{Kind: selection.Relocation, File: name, Section: rapid.IntMin(0).Draw(t, "section"), Index: rapid.IntMin(0).Draw(t, "index")}
		sent := Select(want).String()
		if got := SelectVerb.Read(ParseAction(sent)).Selection; got != want || display.Printable(sent) != sent {
			t.Fatalf("%q gives %+v", sent, got)
		}
	})
}

// press does what the button with a label does to the State.
func press(t *testing.T, c *Context, controls g.Node, label string) {
	var html strings.Builder
	if err := controls.Render(&html); err != nil {
		t.Fatal(err)
	}
	match := regexp.MustCompile(`data-click="([^"]*)">` + label).FindStringSubmatch(html.String())
	if match == nil {
		t.Fatalf("no %s in %s", label, html.String())
	}
	c.State, c.Lasting = SetVerb.Read(ParseAction(strings.ReplaceAll(match[1], "&amp;", "&"))).Apply(c.State, c.Lasting)
}

func TestWindowFollowsTheReaderAndThenTheFocus(t *testing.T) {
	c := &Context{}
	want := func(total, focus, wantFrom, wantTo int) g.Node {
		t.Helper()
		from, to, pager := c.Window("list", total, 10, focus)
		if from != wantFrom || to != wantTo {
			t.Fatalf("%d items, focus %d: shows %d to %d, want %d to %d", total, focus, from, to, wantFrom, wantTo)
		}
		return pager
	}
	press(t, c, want(35, 12, 10, 20), "Next")
	press(t, c, want(35, 12, 20, 30), "Last")
	want(35, 12, 30, 35)
	want(35, 3, 0, 10)   // a new selection
	want(15, -1, 0, 10)  // a filter shortened the list
	want(35, 99, 30, 35) // a selection from another file
	c.Static = true
	want(35, 12, 0, 35)
}

func TestOneColourFollowsAFile(t *testing.T) {
	c := &Context{Files: []File{{Name: "crt0.o"}, {Name: "libv.a"}, {Name: "main"}, {Name: "main.c"}, {Name: "main.o"}, {Name: "sum.o"}}}
	for file, want := range map[string]string{
		"main.o": "file-0", "main.c": "file-0", "./sum.o": "file-1", "libv.a": "file-2", "./libv.a(add.o)": "file-2",
		"main": "file-other", "crt0.o": "file-other", "/usr/lib/libc.a(sum.o)": "file-other",
	} {
		if got := c.Colour(file); got != want {
			t.Errorf("%s is %s, want %s", file, got, want)
		}
	}
}
