package engine

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/display"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
)

const (
	tiedMain = `int sum(int *a, int n);
int array[2] = {1, 2};
int *first = array;

int main(void)
{
    int total = 0;
    for (int i = 0; i < 2; i++)
        total += sum(array, 2);
    return total; /* of sum */
}
`
	tiedSum = `static int calls;

int sum(int *a, int n)
{
    static int count = 5;
    calls = ++count;
    return a[0] + a[n - 1];
}

int other(int calls)
{
    static int count;
    struct { int sum; } s = {calls};
    count += s.sum;
    { int count = 1, other = 2; calls += count + other; }
    for (int sum = 0; sum < 2; sum++) calls++;
    return count + sum(&calls, 1);
}
`
)

// withTied builds the two sources with some flags.
func withTied(t *testing.T, flags string) *visit {
	v := openLab(t, "main.c", tiedMain, "a.c", tiedSum)
	v.run("gcc " + flags + " -c main.c a.c && gcc -no-pie " + flags + " -o prog main.o a.o")
	v.want("result", "Linked prog")
	return v
}

// click puts the cursor on a line of a file, at the start of some text or else at the line's end.
func (v *visit) click(file string, line int, text string) {
	v.Helper()
	column := 0
	if text != "" {
		column = strings.Index(strings.Split(string(v.bytesOf(file)), "\n")[line-1], text) + 1
	}
	v.perform("source-pick", "file", file, "value", fmt.Sprintf("%d:%d", line, column))
}

var (
	openFile    = regexp.MustCompile(`<code-editor [^>]*name="([^"]*)"`)
	litSpans    = regexp.MustCompile(`lit="([^"]*)"`)
	editorMarks = regexp.MustCompile(`marks="([^"]*)"`)
	lineNumbers = regexp.MustCompile(`"line":(\d+)`)
	litRow      = regexp.MustCompile(`(?s)<tr class="selected"[^>]*>(.*?)</tr>`)
	litByte     = regexp.MustCompile(`class="byte[^"]* marked[^>]*>(..)<`)
)

// inEditor gives the open file and the lines that one of its attributes names, as in "main.c 3 9".
func (v *visit) inEditor(attribute *regexp.Regexp) string {
	said := openFile.FindStringSubmatch(v.panels["editor"])[1]
	for _, found := range lineNumbers.FindAllStringSubmatch(html.UnescapeString(attribute.FindString(v.panels["editor"])), -1) {
		said += " " + found[1]
	}
	return said
}

func (v *visit) wantLit(want string) {
	v.Helper()
	if got := v.inEditor(litSpans); got != want {
		v.Errorf("the editor lights %q, not %q, for %v", got, want, v.engine.desk.Selection)
	}
}

func (v *visit) wantMarks(file, lines string) {
	v.Helper()
	v.perform("source-pick", "file", file)
	if got, want := v.inEditor(editorMarks), strings.TrimSpace(file+" "+lines); got != want {
		v.Errorf("the editor marks %q, not %q, after %s", got, want, words(v.panels["result"]))
	}
}

// lit gives the words of all that a pattern finds in the view.
func (v *visit) lit(pattern *regexp.Regexp) (all []string) {
	for _, found := range pattern.FindAllStringSubmatch(v.panels["view"], -1) {
		all = append(all, words(found[1]))
	}
	return all
}

func (v *visit) object(name string) listing.File { return listing.Open(name, v.bytesOf(name)) }

// symbolFor gives the symbol that the views are given for the selection, or nil.
func (v *visit) symbolFor(object string) *objfile.Symbol {
	return v.object(object).SelectedSymbol((&exchange{Engine: v.engine}).contextOf(findView("file")).Selection)
}

// bytesOfLine reads a line's code from a program's own line table, with debug/elf.
func bytesOfLine(t *testing.T, program []byte, file string, line int) (address uint64, code []byte) {
	f, err := elf.NewFile(strings.NewReader(string(program)))
	if err != nil {
		t.Fatal(err)
	}
	info, err := f.DWARF()
	if err != nil {
		t.Fatal(err)
	}
	text := f.Section(".text")
	for units := info.Reader(); ; units.SkipChildren() {
		unit, _ := units.Next()
		if unit == nil {
			return address, code
		}
		rows, _ := info.LineReader(unit)
		for last, row := (dwarf.LineEntry{}), (dwarf.LineEntry{}); rows.Next(&row) == nil; last = row {
			if last.Line == line && !last.EndSequence && strings.HasSuffix(last.File.Name, file) {
				address = cmp.Or(address, last.Address)
				code = append(code, program[text.Offset+last.Address-text.Addr:text.Offset+row.Address-text.Addr]...)
			}
		}
	}
}

func TestALineLightsWhatItBecameInEachView(t *testing.T) {
	v := withTied(t, "-g -fno-pie")
	v.do(view.Open("provenance"))
	for _, line := range []int{8, 9} { // the loop's line is in two pieces
		address, code := bytesOfLine(t, v.bytesOf("prog"), "main.c", line)
		v.click("main.c", line, "")
		v.wantLit(fmt.Sprint("main.c ", line))
		v.want("editor", fmt.Sprintf("Line %d %d bytes at %#x", line, len(code), address), "in main")
		if got := strings.Join(v.lit(litByte), " "); got != display.HexBytes(code) {
			t.Errorf("line %d lights %s, and is % x", line, got, code)
		}
	}
	v.press("2 relocations")
	v.want("view", "Line 9 of main.c (2)")
	if rows := v.lit(litRow); len(rows) != 2 || !strings.Contains(rows[0], "array") || !strings.Contains(rows[1], "sum") {
		t.Errorf("Relocate lights %q", rows)
	}
	v.do(view.Open("file"))
	inFile := v.lit(litRow)
	if len(inFile) != 4 || !strings.Contains(inFile[2], "call") {
		t.Errorf("File lights %q", inFile)
	}
	v.want("files", "Rename main.c")
	v.do(view.Open("resolve"))
	if rows := v.lit(litRow); len(rows) != 1 || !strings.HasPrefix(rows[0], "main ") {
		t.Errorf("Resolve lights %q", rows)
	}
	v.do(view.Open("layout"))
	if card := v.lit(regexp.MustCompile(`<h3>(.*?)</h3>`)); !slices.ContainsFunc(card, regexp.MustCompile(`main\.o.*\.text|\.text.*main\.o`).MatchString) {
		t.Errorf("Layout explains %q", card)
	}
	v.do(view.Open("pipeline"))
	v.perform("trace")
	if rows, lines := len(v.lit(litRow)), strings.Count(v.panels["view"], "selected-line"); rows != 2*len(inFile) || lines != 1+len(inFile) {
		t.Errorf("Pipeline lights %d instructions and %d lines", rows, lines)
	}

	v.do(view.Open("relocate"))
	v.click("main.c", 7, "total")
	v.want("editor", "total lives on the stack")
	v.want("view", "no such relocations")
	v.click("main.c", 3, "")
	v.want("editor", "first 8 bytes", "1 relocation in .data")
	v.click("main.c", 4, "")
	v.want("editor", "No instructions or symbols of main.o")

	v.click("main.c", 9, "")
	before := v.panels["editor"]
	v.load()
	if v.panels["editor"] != before {
		t.Errorf("a reload changed the editor to %s", words(v.panels["editor"]))
	}
	other := v.browser.open(v.shareLink())
	other.wantLit("main.c 9")
}

func TestWithoutDebuggingInformationALineIsOnlyItsFunction(t *testing.T) {
	v := withTied(t, "")
	v.click("main.c", 9, "")
	v.want("editor", fmt.Sprintf("%d bytes in the whole function", v.object("main.o").SymbolNamed("main").Size), "2 relocations for this line's names", "Compile with -g")
	v.click("main.c", 10, "sum") // in a comment
	v.want("editor", "in the whole function")
	v.wantNo("editor", "relocation")
}

func TestANameSelectsItsOwnSymbol(t *testing.T) {
	for _, flags := range []string{"", "-g -O1", "-m32"} {
		v := withTied(t, flags)
		for _, c := range []struct {
			line                int
			text, name, section string
		}{
			{1, "calls", "calls", ".bss"}, {6, "calls", "calls", ".bss"}, {3, "sum", "sum", ".text"},
			{5, "count", "count.", ".data"}, {6, "count", "count.", ".data"}, {12, "count", "count.", ".bss"}, {17, "count", "count.", ".bss"},
			{17, "sum", "sum", ".text"},
			// A parameter, members, and locals that hide a global.
			{10, "calls", "", ""}, {17, "calls", "", ""}, {13, "sum", "", ""}, {14, "sum", "", ""},
			{15, "count + ", "", ""}, {15, "other;", "", ""}, {16, "sum++", "", ""},
		} {
			if flags == "-g -O1" && (c.name == "calls" || c.line == 17) { // calls is never read, and sum is inlined
				continue
			}
			v.click("a.c", c.line, c.text)
			name, section := "", ""
			if s := v.symbolFor("a.o"); s != nil {
				name, section = strings.TrimRight(s.Name, "01"), v.object("a.o").SectionOf(s)
			}
			if name != c.name || section != c.section {
				t.Errorf("%s: %q on line %d is %q in %q", flags, c.text, c.line, name, section)
			}
		}
		v.click("main.c", 9, "sum")
		v.want("editor", "sum defined in a.o", display.Hex(v.object("prog").SymbolNamed("sum").Value))
	}
}

func TestANameSelectsTheRightOverload(t *testing.T) {
	const shapes = `namespace geo {
struct Box {
    int side;
    Box(int s);
    int area() const;
};
Box::Box(int s) : side(s) {}
int Box::area() const { static int asked; asked++; return side * side; }
}
int side;
static int area(int s) { return s * s; }
double area(double r) { return r; }
template <class T> T twice(T x) { return x + x; }
int main()
{
    int a = area(2);
    a += area(2.0);
    return geo::Box(a).area() + twice(side);
}
`
	for _, flags := range []string{"-g", ""} {
		v := openLab(t, "s.cc", shapes)
		v.run("g++ -c s.cc " + flags)
		cases := map[string]string{
			"11 area": "_ZL4areai", "12 area": "_Z4aread", "5 area": "_ZNK3geo3Box4areaEv", "8 area": "_ZNK3geo3Box4areaEv", "18 area": "_ZNK3geo3Box4areaEv",
			"8 asked++": "_ZZNK3geo3Box4areaEvE5asked", "13 twice": "_Z5twiceIiET_S0_", "18 twice": "_Z5twiceIiET_S0_",
			"18 side": "side", "8 side": "", "3 side": "", "16 area": "_ZL4areai", "17 area": "_Z4aread",
		}
		if flags == "" { // nothing says which line calls which
			cases["16 area"], cases["17 area"] = "", ""
		}
		for place, want := range cases {
			var line int
			var text, got string
			fmt.Sscan(place, &line, &text)
			v.click("s.cc", line, text)
			if s := v.symbolFor("s.o"); s != nil {
				got = s.Name
			}
			if got != want {
				t.Errorf("%s: %s is %q, not %q", flags, place, got, want)
			}
		}
		v.click("s.cc", 16, "area")
		if flags == "" {
			v.want("editor", "area(int)", "area(double)", "could be any")
		}
		for symbol, line := range map[string]int{"_Z4aread": 12, "_ZN3geo3BoxC1Ei": 7, "_ZN3geo3BoxC2Ei": 7, "_ZZNK3geo3Box4areaEvE5asked": 8, "side": 10} {
			v.do(view.Select(v.object("s.o").SelectSymbol(v.object("s.o").SymbolNamed(symbol))))
			v.wantLit(fmt.Sprint("s.cc ", line))
		}
	}
}

func TestASelectionLeadsBackToItsLine(t *testing.T) {
	for flags, lineOfEnd := range map[string]string{"-g": "a.c 8", "": "a.c 3"} {
		v := withTied(t, flags)
		v.wantLit("main.c")
		main, a, prog := v.object("main.o"), v.object("a.o"), v.object("prog")
		inProg := func(name string, offset uint64) view.Selection {
			s := prog.SymbolNamed(name)
			return listing.SelectByte("prog", prog.Section(s.Section).Offset+prog.OffsetInSection(s)+offset)
		}
		call := main.RelocationsOf(main.SectionNamed(".text").Index)[1]
		for _, c := range []struct {
			selected view.Selection
			want     string
		}{
			{a.SelectSymbol(a.SymbolNamed("other")), "a.c 10"},
			{main.SelectRelocation(&call), "main.c 9"},
			{prog.SelectSymbol(prog.SymbolNamed("calls")), "a.c 1"},
			{inProg("main", call.Place), "main.c 9"},
			{inProg("sum", prog.SymbolNamed("sum").Size-1), lineOfEnd},
			{inProg("_start", 0), "a.c"}, // it has no source, so the file stays
			{inProg("array", 4), "main.c 2"},
			{inProg("first", 0), "main.c 3"},
			{main.SelectSymbol(main.SymbolNamed("sum")), "main.c 1 9"},
			{a.SelectSection(1), "a.c"},
		} {
			v.do(view.Select(c.selected))
			v.wantLit(c.want)
		}
		for _, s := range a.Symbols(a.SymbolTable()) {
			if strings.HasPrefix(s.Name, "count.") {
				v.do(view.Select(a.SelectSymbol(&s)))
				v.wantLit(map[string]string{".data": "a.c 5", ".bss": "a.c 12"}[a.SectionOf(&s)])
			}
		}
	}
}

func TestAnEditedSourceLightsNoOldBytes(t *testing.T) {
	v := withTied(t, "-g")
	v.do(view.Open("provenance"))
	v.edit("main.c", "\n"+tiedMain)
	v.click("main.c", 10, "")
	v.want("editor", "main.c has changed since main.o was compiled")
	v.wantNo("view", " marked")
	v.click("main.c", 10, "array")
	v.want("editor", "array 8 bytes", "has changed since")

	v.click("main.c", 10, "")
	v.run("gcc -g -c main.c")
	v.want("editor", "2 relocations", "The last link did not use this main.o")
	v.wantNo("view", " marked")
	v.run("gcc -o prog main.o a.o")
	v.want("editor", "2 relocations in main")
	v.want("view", " marked")
}

func TestTheEditorKeepsItsFileThroughARebuild(t *testing.T) {
	v := withTied(t, "-g")
	prog := v.object("prog")
	s := prog.SymbolNamed("main")
	v.do(view.Select(listing.SelectByte("prog", prog.Section(s.Section).Offset+prog.OffsetInSection(s))))
	v.wantLit("main.c 6")
	v.run("gcc -no-pie -o prog a.o main.o") // the byte is now sum's
	v.wantLit("main.c")
}

func TestALinksErrorsAreMarkedAtTheirLines(t *testing.T) {
	for _, flags := range []string{"-g", ""} {
		v := openLab(t, "main.c", tiedMain, "lib/twice.c", "\nint other;\nint *first = 0;\n",
			"far.s", "\t.globl get\nget:\n\tnop\n\tmovl $far, %eax\n\tret\n")
		v.run("gcc " + flags + " main.c lib/twice.c")
		v.wantMarks("lib/twice.c", "3")
		v.want("editor", "multiple definition of `first'", `class="badge bad"`)
		v.run("gcc " + flags + " main.c")
		v.wantMarks("lib/twice.c", "")
		v.press("main.c:")
		v.wantLit("main.c 9")
		v.want("editor", "sum undefined in this link")
		v.wantMarks("main.c", "9")
		v.want("editor", "line 9: undefined reference to `sum'", "&#34;from&#34;:17,&#34;to&#34;:20")

		v.run("cd lib; gcc " + flags + " -c ../far.s && ld -e get --defsym far=0x123456789 far.o; cd ..")
		v.wantMarks("far.s", "4")
		v.want("editor", "truncated")
		v.edit("far.s", "\tret\n")
		v.wantMarks("far.s", "")
	}
}

func TestOnlyAVariableIsSaidToBeOnTheStack(t *testing.T) {
	v := openLab(t, "m.c", `__thread int mine = 1, here;
int main(void) {
    typedef int Count;
    struct point { int x; } here = {1};
    Count n = here.x;
    asm volatile ("nop");
    return n;
}
`)
	v.run("gcc -g m.c")
	for word, line := range map[string]int{"Count;": 3, "point": 4, "x;": 4, "Count": 5, "volatile": 6} {
		v.click("m.c", line, word)
		v.wantNo("editor", "on the stack")
	}
	v.click("m.c", 4, "here")
	v.want("editor", "here lives on the stack")
	v.click("m.c", 1, "mine")
	v.want("editor", "mine 4 bytes in .tdata")
}

func TestWhatAnIfSkippedIsNotClaimed(t *testing.T) {
	const source = `#if 0
int level = 9;
#else
int level = 3;
#endif
#ifdef FAST
int get(void) { return 1; }
#else
int get(void) { return 2; }
#endif
int main(void) {
#ifdef FAST
    int level = 1;
#endif
    return level + get();
}
`
	for flags, linesOfGet := range map[string]string{"-g": "m.c 9", "": "m.c 7 9"} {
		v := openLab(t, "m.c", source)
		v.run("gcc -c m.c " + flags)
		object := v.object("m.o")
		for name, lines := range map[string]string{"level": "m.c 4", "get": linesOfGet} {
			v.do(view.Select(object.SelectSymbol(object.SymbolNamed(name))))
			v.wantLit(lines)
		}
		v.click("m.c", 2, "level")
		v.wantNo("editor", "4 bytes")
		v.click("m.c", 7, "get")
		v.want("editor", "under “#ifdef FAST”")
		v.click("m.c", 15, "level")
		v.want("editor", "level 4 bytes")
	}
}

func TestStaticsOfOneNameStayApartAfterAPartialLink(t *testing.T) {
	v := openLab(t, "a.c", "static char table[3] = {1};\n", "b.c", "\nstatic char table[5] = {1};\n")
	v.run("gcc -c a.c b.c && ld -r -o all.o a.o b.o && gcc -shared all.o")
	for i, file := range []string{"a.c", "b.c"} {
		v.click(file, i+1, "table")
		v.want("editor", fmt.Sprintf("table %d bytes", 3+2*i))
		v.do(view.Select(v.object("all.o").SelectSymbol(v.symbolFor("all.o"))))
		v.wantLit(fmt.Sprint(file, " ", i+1))
	}
}

func TestAFunctionsFirstLineStandsForAllOfIt(t *testing.T) {
	v := withTied(t, "-g")
	v.click("a.c", 3, "")
	v.want("editor", "bytes in the whole function", "in sum")
	v.wantNo("editor", "No instructions")
}

func TestADefinitionThatLostIsNotToldAsTheOther(t *testing.T) {
	v := openLab(t, "main.c", "long table[4] = {1};\nint main(void) {}\n", "b.c", "char table[3];\n")
	for line, verdict := range map[string]string{"gcc main.c b.c": "failed", "gcc -fcommon main.c b.c": "Linked"} {
		v.run(line)
		v.want("result", verdict)
		v.click("b.c", 1, "table")
		v.want("editor", "also defined in")
		v.wantNo("editor", "32 bytes", "in .data")
		if v.shows("editor", "table means the definition in") != (verdict == "Linked") {
			t.Errorf("after %s the editor reads %s", line, words(v.panels["editor"]))
		}
	}
}

func TestAnErrorCountsOnceHoweverOftenItIsMarked(t *testing.T) {
	v := openLab(t, "main.c", "int f(void);\nint main(void) {\n    f();\n    return f();\n}\n")
	v.run("gcc main.c")
	v.wantMarks("main.c", "3 4")
	v.want("editor", "Errors and warnings: 1")
}

func TestAByteOfAPIEHasNoAddressOfItsOwn(t *testing.T) {
	v := withTied(t, "-g")
	for flag, want := range map[string]string{"-no-pie": "It is loaded at 0x401", "-pie": "base address plus 0x1"} {
		v.run("gcc -g -fpie " + flag + " main.c a.c")
		v.click("a.c", 7, "")
		v.perform("open", "view", "provenance")
		v.want("view", want)
	}
}

func TestAMisspeltNameLeadsToItsNamesake(t *testing.T) {
	v := openLab(t, "main.c", "int square(int);\nint main(void) { return square(2); }\n", "b.c", "\nint Square(int n) { return n * n; }\n")
	v.run("gcc main.c b.c")
	v.press("Show that definition")
	v.wantLit("b.c 2")
}

func TestEachOfTwoDefinitionsNamesTheOther(t *testing.T) {
	v := openLab(t, "main.c", "int f(void) { return 0; }\nint main(void) { return f(); }\n",
		"b.c", "int f(void) { return 1; }\n", "weak.c", "__attribute__((weak)) int f(void) { return 2; }\n")
	v.run("gcc -g -c main.c b.c weak.c; gcc main.o b.o")
	for file, other := range map[string]string{"main.c": "b.o", "b.c": "main.o"} {
		for _, word := range []string{"", "f("} {
			v.click(file, 1, word)
			v.want("editor", "also defined in "+other)
		}
	}
	v.run("gcc weak.o main.o")
	v.click("weak.c", 1, "")
	v.want("editor", "f means the definition in main.o, and not this one")
	v.click("main.c", 1, "")
	v.wantNo("editor", "and not this one")
}
