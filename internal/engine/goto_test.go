package engine

import (
	"bytes"
	"debug/elf"
	"fmt"
	"html"
	"regexp"
	"testing"

	"glasslink/internal/selection"
	"glasslink/internal/view"
)

func (v *visit) seek(typed string) { v.perform("goto", "value", typed) }

// wantAnswer checks the panel that holds the Go to box.
func (v *visit) wantAnswer(texts ...string) {
	v.Helper()
	v.want("top", texts...)
}

func (v *visit) wantView(id string) {
	v.Helper()
	v.want("view", `id="view-`+id+`"`)
}

// symbolIn reads a symbol's address and file offset with debug/elf, which the page does not use.
func (v *visit) symbolIn(file, name string) (address, offset uint64) {
	v.Helper()
	f, err := elf.NewFile(bytes.NewReader(v.bytesOf(file)))
	if err != nil {
		v.Fatal(err)
	}
	symbols, _ := f.Symbols()
	for _, s := range symbols {
		if s.Name == name {
			return s.Value, s.Value - f.Sections[s.Section].Addr + f.Sections[s.Section].Offset
		}
	}
	v.Fatalf("%s has no %s", file, name)
	return 0, 0
}

func (v *visit) wantByte(typed, file string, offset uint64) {
	v.Helper()
	v.do(view.Select(view.Selection{Kind: selection.WholeFile, File: file}))
	v.seek(typed)
	if got := v.engine.desk.Selection; got != (view.Selection{Kind: selection.Byte, File: file, Index: int(offset)}) {
		v.Errorf("%q selects %+v, and not the offset %d: %s", typed, got, offset, words(v.panels["top"]))
	}
}

func linkedVectors(t *testing.T) *visit {
	v := begin(t, nil)
	v.perform("example", "value", "static-library")
	v.run("ld -o prog crt0.o main.o libvector.a libmini.a")
	return v
}

func TestGoToReadsWhatPeoplePaste(t *testing.T) {
	v := linkedVectors(t)
	v.perform("open", "view", "provenance")
	address, offset := v.symbolIn("prog", "main")
	for _, form := range []string{"%#x", "%x", "0X%X", " %016x <main+0x10>:", "  %x:\t55\tpush %%rbp", "*%#x", "%xh", "%016x T main", "=> 0x%016x <+16>:\tnop", "地址 ０ｘ%x"} {
		v.wantByte(fmt.Sprintf(form, address+16), "prog", offset+16)
	}
	for _, typed := range []string{"main+0x10", "main + 16", "<main+0x10>", "`main+16'", "main+0x10/0x4e", "main.c:main+16", fmt.Sprintf("offset %#x", offset+16), fmt.Sprintf("%#x-4", address+20)} {
		v.wantByte(typed, "prog", offset+16)
	}
	v.wantView("provenance")
	for _, typed := range []string{"vector_add", "&vector_add", "vector_add()", "main.c:(.text+0x1a): undefined reference to `vector_add'", "   U vector_add"} {
		v.seek("main")
		v.seek(typed)
		v.want("view", "which is vector_add")
	}
	v.seek("main.o:(.text+0x10)")
	v.want("view", "main+0x10")
	v.seek("main.c:10:5: error: expected ‘;’")
	if got := v.engine.desk.Selection; got != selection.OfLine("main.c", 10, 0) {
		t.Errorf("a line selects %+v", got)
	}
}

func TestGoToStaysInAViewThatCanShowThePlace(t *testing.T) {
	v := linkedVectors(t)
	for _, id := range []string{"overview", "file", "resolve", "script", "layout", "relocate", "provenance"} {
		v.perform("open", "view", id)
		v.seek("vector_add")
		v.wantView(id)
		v.want("view", "add.o")
	}
	address, _ := v.symbolIn("prog", "z")
	v.seek(fmt.Sprintf("%#x", address+4))
	v.wantAnswer("is in z, which takes memory but has no bytes in the file")
	v.wantView("layout")
	v.perform("open", "view", "memory")
	v.wantNo("top", "no bytes")
	v.seek(".text")
	v.wantView("provenance")
}

func TestGoToOffersChoicesAndSaysWhyNot(t *testing.T) {
	v := linkedVectors(t)
	for typed, want := range map[string]string{
		"mian": "Perhaps you mean: main", "text": "Perhaps you mean: .text", "vector_scale": "but the link did not take that member",
		"0x99999999": "Nothing in prog has the address 0x99999999. Its addresses lie between 0x400000", "main.c:99": "main.c has only 13 lines",
		"none.c:1": "There is no file called none.c", "add": "vector_add symbol in libvector.a(add.o)", "": "Type an address",
		"main+0x999999": "Nothing in prog has the address", "<b>x": "&lt;b&gt;x", "64": "0x64 file offset in prog 64 file offset in prog, read as decimal",
	} {
		v.seek(typed)
		v.wantAnswer(want)
	}
	v.seek("64")
	v.press("64 file offset")
	v.want("view", "at offset 0x40")

	v.run("ld -o prog crt0.o libvector.a main.o libmini.a")
	v.seek("vector_add")
	v.wantView("resolve")
	v.seek("main+4")
	if got := v.engine.desk.Selection; got.File != "main.o" || got.Kind != selection.Byte {
		t.Errorf("after a failed link, main+4 selects %+v", got)
	}
}

func TestGoToFindsALoadAddressInAFlatBinary(t *testing.T) {
	v := linkedVectors(t)
	v.edit("rom.ld", "SECTIONS { .text 0x10000 : { *(.text*) *(.rodata*) } .data 0x80000 : AT(0x14000) { *(.data*) } /DISCARD/ : { *(.eh_frame) } }\n")
	v.run("ld -T rom.ld -e main --oformat binary -o rom main.o libvector.a libmini.a")
	v.perform("open", "view", "provenance")
	for typed, offset := range map[string]uint64{"0x10004": 4, "main+4": 4, "0x80004": 0x4004, "0x14004": 0x4004} {
		v.wantByte(typed, "rom", offset)
	}
}

func TestGoToKnowsCxxNamesAndTheLastRunsAddresses(t *testing.T) {
	v := openLab(t, "a.cc", `extern "C" int puts(const char *);
struct Shape { int area(int); int area(double); int sides(); };
int Shape::area(int n) { return n; }
int Shape::area(double) { return 2; }
int Shape::sides() { static int calls; return calls++; }
int main() { return puts("hi") < 0; }
`)
	v.run("gcc -pie -fpie -o prog a.cc && ./prog")
	v.perform("open", "view", "provenance")
	address, offset := v.symbolIn("prog", "_ZN5Shape4areaEd")
	for _, typed := range []string{"Shape::area(double)+1", "area( double ) + 1", "_ZN5Shape4areaEd+1", fmt.Sprintf("%#x", v.engine.workspace.LastRun.Start.First().Bias+address+1)} {
		v.wantByte(typed, "prog", offset+1)
	}
	v.wantAnswer("In the last run, prog was loaded at")
	v.seek("area")
	v.wantAnswer("could be any of these", "Shape::area(int)", "Shape::area(double)")
	v.seek("sides")
	v.want("view", "which is Shape::sides()")
	v.seek("puts@plt")
	v.want("view", "puts", ".plt")
}

func TestProvenanceTurnsToAnyPageOrSection(t *testing.T) {
	v := linkedVectors(t)
	v.perform("open", "view", "provenance")
	turn := func(typed string) {
		action := view.ParseAction(html.UnescapeString(regexp.MustCompile(`data-enter="(turn[^"]*)"`).FindStringSubmatch(v.panels["view"])[1]))
		action.Args.Set("value", typed)
		v.do(action)
	}
	turn("３")
	v.want("view", "0x200–0x2ff of")
	turn("three")
	v.want("view", "0x200–0x2ff of")
	turn("99999999999999")
	v.want("view", fmt.Sprintf("–%#x of", len(v.bytesOf("prog"))-1))

	_, offset := v.symbolIn("prog", "vector_add")
	v.want("view", fmt.Sprintf(`<option value="%d">libvector.a(add.o) .text`, offset))
	v.perform("jump-to-section", "value", fmt.Sprint(offset))
	v.want("view", "which is vector_add")
}

func TestGoToTellsSourcesOfOneNameApart(t *testing.T) {
	const helper = "static int helper(void) { return 1; }\n"
	v := openLab(t, "util.c", helper+"int main(void) { return helper(); }\n", "a/util.c", "\n"+helper, "b/util.c", "\n\n"+helper+"int only_b;\n",
		"c/我的 作业（1）.c", "\n\n\n"+helper)
	for _, line := range []string{"gcc util.c */*.c", "for d in a b c; do cd $d; gcc -c *.c; cd ..; done; gcc util.c */*.o"} {
		v.run(line)
		for _, c := range [][2]string{
			{"b/util.c:helper", "b/util.c 3"}, {"a/util.c:helper", "a/util.c 2"}, {"b/util.c:(.text+0x4)", "b/util.c 3"}, {"a/util.c:1", "a/util.c 1"},
			{"/home/ann/b/util.c:4:5: error: no", "b/util.c 4"}, {"c/我的 作业（1）.c:2", "c/我的 作业（1）.c 2"}, {"我的 作业（1）.c：helper", "c/我的 作业（1）.c 4"},
		} {
			v.seek(c[0])
			v.wantLit(c[1])
		}
		v.seek("a/util.c:only_b")
		v.wantAnswer("a/util.c has no symbol or section called “only_b”")
		v.seek("util.c:1")
		v.wantAnswer("could be any of these")
	}
}
