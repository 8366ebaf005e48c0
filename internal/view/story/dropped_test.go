package story_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/course"
	"glasslink/internal/view/explain"
	"glasslink/internal/view/lookup"
	"glasslink/internal/view/overview"
	"glasslink/internal/view/relocate"
	"glasslink/internal/view/story"
	"glasslink/internal/view/tie"
	"glasslink/linker"
	"glasslink/linker/record"
)

// wasteful is a program with code and data that main never reaches, and the commands that compile it.
var wasteful = map[string]string{
	"main.c": `int used(int), unused(int), missing(void), shared(void);
int table[100] = {1};
int zeros[1000];
static int helper(int x) { return x + missing(); }
int dead(int x) { return helper(x) + unused(x) + table[x] + zeros[x] + shared() + used(1); }
int main(void) { return used(2); }
`,
	"util.c":  "int used(int x) { return x; }\nint unused(int x) { return x * 2; }\n",
	"idle.c":  "int first(void) { return 1; }\nint second(void) { return first() + 2; }\n",
	"late.c":  "int needed(void);\nint late(void) { return needed(); }\n",
	"lib.c":   "int shared(void) { return 1; }\n",
	"a.cc":    "int g(int);\ninline int twice(int x) { return g(x) * 2; }\nint a() { return twice(1); }\n",
	"b.cc":    "int g(int x) { return x; }\n\ninline int twice(int x) { return g(x) + x; }\nint b() { return twice(2); }\n",
	"drop.ld": "SECTIONS { /DISCARD/ : { *(.text.dead .text.helper) *(COMMON) } } INSERT BEFORE .text;\n",
	"many.s":  ".irpc a,0123456789\n.irpc b,0123456789\n.section .text.f\\a\\b,\"ax\"\n.skip 1\\a\\b\n.endr\n.endr\n.section .kept,\"aR\"\n.skip 64\n",
	"build": `gcc -g -fcommon -ffunction-sections -fdata-sections -c main.c util.c late.c a.cc b.cc many.s &&
gcc -g -c idle.c && gcc -shared -nostdlib -o lib.so lib.c`,
}

var wastefulFiles = sync.OnceValues(func() (folder, error) {
	dir, err := os.MkdirTemp("", "wasteful")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for name, text := range wasteful {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			return nil, err
		}
	}
	build := exec.Command("sh", "build")
	build.Dir, build.Stderr = dir, os.Stderr
	if err := build.Run(); err != nil {
		return nil, err
	}
	files := folder{}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		files[entry.Name()] = data
	}
	return files, err
})

func wastefulLink(t *testing.T, line string) link {
	t.Helper()
	files, err := wastefulFiles()
	if err != nil {
		t.Fatal(err)
	}
	l := link{name: line, result: linker.Link(linker.Request{Args: strings.Fields("-e main -o prog " + line), Files: files, Record: true})}
	for name, data := range files {
		l.files = append(l.files, view.File{Name: name, Data: data})
	}
	return l
}

const (
	collecting = "--gc-sections main.o util.o idle.o lib.so"
	discarding = "-T drop.ld main.o util.o lib.so"
)

func (l link) text(in lang.Lang) string { return string(explain.Render(in, l.result)) }

// says checks that text has each phrase or, for one that begins with "!", that it does not. Runs of spaces count as one.
func says(t *testing.T, text string, phrases ...string) {
	t.Helper()
	squeezed := strings.Join(strings.Fields(text), " ")
	for _, phrase := range phrases {
		if bare, never := strings.CutPrefix(phrase, "!"); strings.Contains(squeezed, bare) == never {
			t.Errorf("%q is untrue of:\n%s", phrase, text)
		}
	}
}

func TestTheTextTellsWhatWasCollected(t *testing.T) {
	says(t, wastefulLink(t, collecting).text(lang.English),
		"Your largest: table (400 bytes), dead (", "COMMON variables of yours that were given no space: 1 (4,000 bytes).",
		"References to used go to the definition in util.o.", "!References to dead", "!References to unused", "!References to zeros",
		"dead is defined in main.o:.text.dead, but --gc-sections dropped that section",
		"zeros is a COMMON of main.o, but --gc-sections found no use of it",
		"shared is defined in lib.so, but the output does not import it",
		"No file in the link defines missing. Only dropped sections refer to it, so that is no error.",
		"400 main.o:.data.table variable table", "main.o:.text.helper function helper",
		"idle.o:.text function second (14 bytes), function first (11 bytes)",
		"No code or data is left of these files of yours: idle.o ==",
		"main.o:.text.main+0x", "!.text.dead+0x", "!.text.helper+0x", "!idle.o:.text+0x",
		// dead has six, helper one and second one.
		"Relocations that were not applied, since their sections are not in the output: 8.")
}

func TestTheTextTellsWhatAScriptDiscarded(t *testing.T) {
	says(t, wastefulLink(t, discarding).text(lang.English), "The script discarded 2 sections (", "!--gc-sections collected",
		"dead is defined in main.o:.text.dead, but /DISCARD/ at line 1 of drop.ld dropped that section",
		"zeros is a COMMON of main.o, but --gc-sections or the script's /DISCARD/ dropped it",
		"References to unused go to the definition in util.o.", "!.text.dead+0x", "not in the output: 7.")
}

func TestOnlyTheKeptCopyOfAnInlineFunctionIsWorked(t *testing.T) {
	says(t, wastefulLink(t, "-e _Z1bv a.o b.o").text(lang.English), "Dropped as duplicate COMDAT copies: 1 section (",
		"References to twice(int) go to the definition in a.o.", "a.o:.text.{twice(int)}+0x", "!b.o:.text.{twice(int)}+0x",
		"not in the output: 1.", "The linker kept the one in a.o")
	says(t, wastefulLink(t, "-e _Z1gi --gc-sections a.o b.o").text(lang.English),
		"twice(int) is defined in a.o:.text.{twice(int)}, but --gc-sections", "[inline-defined-twice]", "!The linker kept the one")
}

func TestALinkThatDropsNothingSaysNothingOfIt(t *testing.T) {
	says(t, wastefulLink(t, "-e used util.o").text(lang.English), "!ropped", "!not applied", "Below: 1. Resolve, 2. Script,")
	says(t, wastefulLink(t, "-r main.o").text(lang.English), "!no space", "No file in the link defines missing. References")
}

func TestTheViewsDoNotPlaceWhatWasDropped(t *testing.T) {
	failing := collecting + " -u late late.o"
	for _, c := range []struct {
		line, address string
		phrases       []string
	}{
		{collecting, "resolve?file=main.o&symbol=dead", []string{"but --gc-sections dropped that section", "!References to", "Why is its file in the link?",
			"dead strong main.o dropped", "shared in a shared library lib.so not imported", "The names left in U need none", "!is still in U"}},
		{collecting, "resolve?file=main.o&symbol=helper", []string{"but --gc-sections dropped that section", "!placed and relocated"}},
		{failing, "resolve", []string{"needed is still in U"}},
		{failing, "resolve?file=late.o&symbol=needed", []string{"No file in the link defines needed", "!no error"}},
		{collecting, "relocate", []string{"Your code and data (1)", "Not in the output, so not applied (8)", "!.text.dead"}},
		{collecting, "relocate?file=util.o&symbol=used", []string{"References to used (1, and 1 dropped)"}},
		{collecting, "relocate?file=main.o&section=.text.dead", []string{"so it is not applied. Dropped by --gc-sections", "!S + A"}},
		{discarding, "relocate?file=main.o&section=.text.dead", []string{"Dropped by /DISCARD/, at line 1 of drop.ld"}},
		{collecting, "layout?file=main.o&symbol=dead", []string{"dead has no address, since its section is not in the output."}},
		{collecting, "layout?file=main.o&symbol=zeros", []string{"so it has no space in the output"}},
		{collecting, "overview", []string{"dropped dead", "dropped zeros", "not imported shared", "!at run time"}},
	} {
		context := wastefulLink(t, c.line).context()
		target := course.Aim(context, c.address)
		context.Selection, context.State = target.Selection, target.State
		all := append([]view.View{overview.View}, views...)
		v := all[slices.IndexFunc(all, func(v view.View) bool { return v.ID == target.View })]
		t.Run(c.address, func(t *testing.T) { says(t, visible(draw(v, context)), c.phrases...) })
	}

	l := wastefulLink(t, collecting+" --explain=story.html")
	says(t, visible(l.text(lang.English)), "not in the output: 8.", "!so it is not applied", "dead strong main.o dropped")
	if found := lookup.Find(l.context(), story.ResolveView, "dead").Found; found == nil || found.About != "symbol in main.o, left out of the output" {
		t.Errorf("looking up dead finds %+v", found)
	}
	for seed := range uint64(4) {
		wander(t, l.context(), seed, 20)
	}
}

// The views sort relocations by LacksBytes, without working them. The linker must agree.
func TestASectionLacksBytesWhenItsRelocationsAreDropped(t *testing.T) {
	lacking := 0
	for _, l := range append(links(t), wastefulLink(t, collecting), wastefulLink(t, discarding), wastefulLink(t, "-s "+collecting)) {
		s := l.story()
		for i := range s.Sections {
			id := record.SectionID(i)
			if s.Sections[i].Relocations == 0 || s.Sections[i].Fate == record.Edited {
				continue
			}
			if s.LacksBytes(id) {
				lacking++
			}
			if outcome := s.Relocations(id)[0].Outcome; s.LacksBytes(id) != (outcome == record.Dropped) {
				t.Errorf("%s: a relocation of %s is %s", l.name, s.Text(id), outcome)
			}
		}
	}
	if lacking == 0 {
		t.Error("no section lacks bytes")
	}
}

func TestADroppedNameInTheSourceIsLeftOut(t *testing.T) {
	l := wastefulLink(t, collecting)
	files, _ := wastefulFiles()
	at := func(line, column int) *view.Context {
		c := l.context()
		c.Memory, c.Origins, c.Selection = &view.Memory{}, objfile.GivenOrigins(files), selection.OfLine("main.c", line, column)
		return c
	}
	for line, name := range map[int]string{2: "table", 3: "zeros", 5: "dead", 6: "main"} {
		product := tie.Find(at(line, len("int x")))
		if isKept := name == "main"; len(product.Symbols) != 1 || product.Symbols[0].Name != name || product.Dropped == isKept || product.HasAddress != isKept {
			t.Errorf("%s became %+v", name, product)
		}
	}
	c := at(5, 0)
	tie.Follow(c, true)
	says(t, visible(draw(relocate.View, c)), "Line 5 of main.c (0, and 6 dropped)")
}
