package view

import (
	"regexp"
	"strings"
	"testing"

	g "maragu.dev/gomponents"
	"pgregory.net/rapid"
)

func TestASelectionSurvivesTheTripThroughThePage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := string(rapid.SliceOf(rapid.Byte()).Draw(t, "name"))
		want := Selection{Relocation, name, rapid.IntMin(0).Draw(t, "section"), rapid.IntMin(0).Draw(t, "index")}
		sent := Select(want).String()
		if got := ParseAction(sent).Selection(); got != want || Printable(sent) != sent {
			t.Fatalf("%q gives %+v", sent, got)
		}
	})
}

func TestPrintable(t *testing.T) {
	for name, want := range map[string]string{
		"链接 a.o": "链接 a.o", "a\x1b[0m\n": `a\x1b[0m\x0a`, "\xff\xc3": `\xff\xc3`, "a\u202eo.c": `a\u{202e}o.c`, "\u0085": `\u{85}`,
	} {
		if got := Printable(name); got != want {
			t.Errorf("%q shows as %q, want %q", name, got, want)
		}
	}
	if got := PrintableText("a\tb\r\n\x07\n"); got != "a\tb\n\\x07\n" {
		t.Errorf("text shows as %q", got)
	}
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
	for key, values := range ParseAction(strings.ReplaceAll(match[1], "&amp;", "&")).Args {
		c.State[key] = values[0]
	}
}

func TestWindowFollowsTheReaderAndThenTheFocus(t *testing.T) {
	c := &Context{State: State{}}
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
