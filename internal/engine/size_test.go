package engine

import (
	"bytes"
	"debug/elf"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"glasslink/internal/display"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/story"
)

const (
	sizedMain = "int used(void);\nint extra(void);\nint main(void) {\n  return used();\n}\n"
	sizedUtil = "int used(void) { return 4; }\nint extra(void);\nint dead(void) { return 5; }\n"
	sizedLine = "gcc -g -ffunction-sections -c main.c && ld --gc-sections -e main -o prog main.o libutil.a"
)

// sizedLab has linked main.c with an archive, of which one member is pulled and one function collected.
func sizedLab(t *testing.T) *visit {
	v := openLab(t, "main.c", sizedMain, "util.c", sizedUtil, "extra.c", "int table[500] = {1};\nint extra(void) { return table[0]; }\n")
	v.engine.desk.QuickBuild = time.Hour
	v.run("gcc -g -ffunction-sections -c util.c extra.c && ar rcs libutil.a util.o extra.o && " + sizedLine)
	v.perform("open", "view", "size")
	return v
}

func (v *visit) askAbout(name string) { v.perform("size-ask", "value", name) }

func (v *visit) compareWith(older string) {
	v.do(view.StoreVerb.With(view.Storing{Key: "size.against", Value: older, Lasting: true}))
}

var (
	fileCell     = regexp.MustCompile(`<tr[^>]*><td class="prose">.*?</td><td class="num">([\d,]+)</td>`)
	selectedTile = regexp.MustCompile(`<div class="[^"]*\bselected\b[^"]*\btile\b[^>]*><button[^>]* aria-label="([^:]*):`)
)

// total checks that the rows of the Size view's table add up to its last, and gives that.
func (v *visit) total() int {
	v.Helper()
	sum, last := 0, 0
	for _, cell := range fileCell.FindAllStringSubmatch(v.panels["view"], -1) {
		sum += last
		last, _ = strconv.Atoi(strings.ReplaceAll(cell[1], ",", ""))
	}
	if sum != last || sum == 0 {
		v.Errorf("the rows add up to %d, and not to %d:\n%s", sum, last, words(v.panels["view"]))
	}
	return last
}

func (v *visit) wantTile(name string) {
	v.Helper()
	if found := selectedTile.FindStringSubmatch(v.panels["view"]); found == nil || found[1] != name {
		v.Errorf("the selected tile is %q, and should be %s:\n%s", found, name, words(v.panels["view"]))
	}
}

func TestOnlyWhatHasBytesOffersThem(t *testing.T) {
	v := openLab(t, "main.c", "int zeros[50], ones = 1;\nint main(void) { return 0; }\n")
	v.run("gcc -o prog main.c")
	v.perform("open", "view", "layout")
	f, _ := elf.NewFile(bytes.NewReader(v.bytesOf("prog")))
	for name, hasBytes := range map[string]bool{".bss": false, ".data": true} {
		v.do(view.Select(view.Selection{Kind: selection.Section, File: "prog", Section: slices.Index(f.Sections, f.Section(name))}))
		v.want("view", "What does it cost?")
		if strings.Contains(v.panels["view"], "Its bytes in the output") != hasBytes {
			t.Errorf("%s: %s", name, words(v.panels["view"]))
		}
	}
}

func TestTheSizeViewOfALink(t *testing.T) {
	v := sizedLab(t)

	// Every level adds up.
	for _, by := range []string{"Member", "Section", "Symbol", "Template", "Library"} {
		v.pressInView(by)
		if got := v.total(); got != len(v.bytesOf("prog")) {
			v.Errorf("by %s, prog has %d bytes", by, got)
		}
		for _, b := range v.buttons("view") {
			if b.action.Verb == "size-choose" {
				v.do(b.action)
				v.total()
			}
		}
	}

	// A tile selects for every view.
	v.pressInView("prog")
	v.pressInView("libutil.a:")
	v.want("view", "prog libutil.a", "libutil.a gives prog 1 of its 2 members")
	v.pressInView("util.o:")
	v.pressInView("used:")
	v.wantTile("used")
	v.want("view", "main main.o → used libutil.a(util.o) used at main.c:4")
	v.perform("open", "view", "resolve")
	v.want("view", "Why is this here? The shortest chain of references to it starts at the entry point", "Why is its file in the link?")
	v.pressInView("main.c:4")
	if got := v.engine.desk.Selection; got != selection.OfLine("main.c", 4, 0) {
		v.Errorf("the line selects %v", got)
	}

	// A selection from elsewhere has its tile.
	v.perform("open", "view", "size")
	v.wantTile("main")
	_, offset := v.symbolIn("prog", "used")
	v.do(view.Select(view.Selection{Kind: selection.Byte, File: "prog", Index: int(offset) + 1}))
	v.wantTile("used")
	v.seek("main")
	v.wantView("size")
	v.wantTile("main")
	f, _ := elf.NewFile(bytes.NewReader(v.bytesOf("prog")))
	v.do(view.Select(view.Selection{Kind: selection.Section, File: "prog", Section: slices.Index(f.Sections, f.Section(".symtab"))}))
	v.wantTile(".symtab")
	v.want("view", ".symtab : "+display.Grouped(f.Section(".symtab").Size)+" bytes in the file")

	// What is absent has a reason.
	v.askAbout("table")
	v.want("view", "table is not in prog", "No file in the link uses this name")
	v.askAbout("nonesuch")
	v.want("view", "No symbol, section, member or library of this link is called nonesuch")
	v.askAbout("dead")
	v.want("view", "dead is not in prog", "--gc-sections")
	v.perform("open", "view", "resolve")
	v.want("view", "Why is it not here? No chain of references leads to it")

	// A change has its cause.
	v.do(story.ShowSize("", true))
	v.want("view", "No earlier link of prog is kept")
	v.edit("main.c", strings.Replace(sizedMain, "return used()", "return used() + extra()", 1))
	v.want("result", "out of date")
	v.run(sizedLine)
	v.want("view", "main at main.c:4 now refers to extra", "libutil.a(extra.o)")

	// A link that fails still answers, and does not take the place of the last that succeeded.
	v.run("ld -e main -o prog main.o")
	v.want("view", "The new link failed", "The new link leaves")
	v.askAbout("used")
	v.want("view", "Nothing in this link defines used")
	v.do(view.Select(view.Selection{}))
	v.edit("main.c", sizedMain)
	v.run(sizedLine)
	v.want("view", "main at main.c:4 no longer refers to extra")
	v.wantNoButton("main.c:4") // that line has changed since
	v.load()
	v.want("view", "No earlier link of prog is kept")
}

func TestTheSelectionOutlastsARebuild(t *testing.T) {
	v := sizedLab(t)
	rebuild := func(before string) {
		v.edit("main.c", before+sizedMain)
		v.run(sizedLine)
	}
	v.askAbout("main")
	rebuild("static int a, b;\nint first(void) { return a + b; }\n")
	v.wantTile("main")

	v.askAbout("first")
	rebuild("int other(void) { return 1; }\n")
	if got := v.engine.desk.Selection; got != (view.Selection{}) {
		t.Errorf("first has gone, and %v is selected", got)
	}

	// An output section has its tile, and is found again after a link that failed.
	v.askAbout(".symtab")
	v.wantTile(".symtab")
	v.run("ld -e main -o prog main.o; ld -e main -u extra -o prog main.o libutil.a")
	v.wantTile(".symtab")
}

func TestALongListOfFlagsIsFolded(t *testing.T) {
	v := arriveAt(t, "example=static-library")
	v.do(story.ShowSize("", true))
	line := "ld -o prog" + vectorInputs
	for i := range 30 {
		line += " -u name" + strconv.Itoa(i)
	}
	v.run(line)
	v.want("view", "Only the new link has -u name0")
	if strings.Contains(v.panels["view"], "-u name29") {
		t.Error("all the flags are shown")
	}
}

// pressInView presses the view's first button whose label begins with a text.
func (v *visit) pressInView(label string) {
	v.Helper()
	buttons := v.buttons("view")
	i := slices.IndexFunc(buttons, func(b button) bool { return strings.HasPrefix(b.label, label) })
	if i < 0 {
		v.Fatalf("the view has no button called %q:\n%s", label, words(v.panels["view"]))
	}
	v.do(buttons[i].action)
}

const vectorInputs = " crt0.o main.o libvector.a libmini.a"

func TestThePreviousLinkIsOfTheSameOutput(t *testing.T) {
	v := arriveAt(t, "example=static-library")
	v.do(story.ShowSize("", true))
	for _, c := range [][2]string{
		{"ld -r -o a.o main.o; ld -r -o b.o main.o; ld -o out -u x" + vectorInputs, "No earlier link of out"},
		{"ld -r -o a.o main.o; ld -r -o b.o main.o; ld -o out -u y" + vectorInputs, "Only the old link has -u x"},
		{"ld -o out -u z" + vectorInputs + "; ld -r -o a.o main.o", "No earlier link of a.o"},
		{"ld -o out" + vectorInputs, "Only the old link has -u z"},
	} {
		v.run(c[0])
		v.want("view", c[1])
	}
}

func TestASavedRecordOpensWithNoLink(t *testing.T) {
	maker := arriveAt(t, "example=static-library")
	maker.run("GLASSLINK_EXPLAIN=old.record gcc -o prog main.o libvector.a; mkdir sub; ld --explain=new.json -o prog -u vector_scale" + vectorInputs +
		"; export GLASSLINK_EXPLAIN=all/records/; ld -o sub/prog" + vectorInputs + "; ld -o prog -u vector_scale" + vectorInputs + "; ls all/records")
	if listed := regexp.MustCompile(`prog\.(\w{8}\.)?record`).FindAllString(maker.engine.desk.Command().Shown().Output, -1); len(listed) != 2 {
		t.Errorf("two outputs of one name have the records %q", listed)
	}
	old := maker.bytesOf("old.record")

	v := begin(t, nil)
	v.press("Empty workspace")
	v.give("old.record", old)
	v.pressInView("libvector.a:")
	v.load()
	v.want("view", "This is a saved record", "prog libvector.a", "→ vector_add")
	v.askAbout("vector_scale")
	v.want("view", "vector_scale is not in prog")

	v.give("new.json", maker.bytesOf("new.json"))
	if got := v.total(); got != len(maker.bytesOf("prog")) {
		t.Errorf("the JSON's output has %d bytes", got)
	}
	v.compareWith("old.record")
	v.want("view", "now a root: vector_scale")

	v.press("old.record")
	v.want("view", "old.record is the saved record of a link")
	v.press("Open it in the Size view")
	v.wantView("size")
	v.total()

	newer := slices.Clone(old)
	newer[len("glasslink-record\n")] = 99
	for says, data := range map[string][]byte{"is cut short": old[:len(old)/2], "was saved by a newer glasslink": newer, "is not a saved record": []byte("hello")} {
		v.give("old.record", data)
		v.want("view", "old.record "+says)
	}
	v.run("glasslink why old.record main")
	v.want("result", "the Size view answers")

	// Beside a link, a record stays until the link is asked for, and the two can be compared.
	maker.give("dropped.record", old)
	maker.load()
	maker.want("view", "This is a saved record")
	maker.askAbout("vector_scale")
	maker.run("mv dropped.record away")
	maker.want("view", "Choose a tile") // the question was not about the last link
	maker.run("mv away dropped.record")
	maker.perform("size-subject", "value", "")
	maker.compareWith("dropped.record")
	maker.want("view", "now a root: vector_scale")
}

// A static program has more members and symbols than one screen.
func TestTheSizeViewReachesSmallRows(t *testing.T) {
	v := withPack(t, "example=static-library")
	v.run("gcc -static -o prog main.o libvector.a")
	v.perform("open", "view", "size")
	v.pressInView("Symbol")
	v.want("view", "The treemap leaves out")
	v.askAbout("vector_add")
	v.wantTile("vector_add")
	before := v.total()
	others := slices.DeleteFunc(v.buttons("view"), func(b button) bool { return !strings.HasSuffix(b.label, "more rows") })
	v.do(others[len(others)-1].action)
	if v.total() >= before {
		t.Error("the next page has no fewer bytes left")
	}
	v.pressInView("Library")
	v.askAbout("strlen")
	v.want("view", "prog libc.a")
	v.wantTile("strlen")
}
