package script

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"glasslink/linker/diag"
)

func within(text string) string { return "SECTIONS {\n" + text + "\n}\n" }

func inText(text string) string { return within(".text : {\n" + text + "\n}") }

// slips pairs each script with all that the parser says of it: the line, the code, and each note with the line that it names.
var slips = [][2]string{
	{within(".=.+4;"), "2 script-syntax script-needs-spaces"},
	{within(".text: { *(.text) }"), "2 script-syntax script-needs-spaces"},
	{inText("x =.;"), "3 script-syntax script-needs-spaces"},
	{"MEMORY { rom : ORIGIN=0x100, LENGTH = 1K }", "1 script-syntax script-needs-spaces"},
	{within(". = 0x1000\n.text : { *(.text) }"), "3 script-syntax script-needs-semicolon:2"},
	{within("PROVIDE(x = .)"), "3 script-syntax script-needs-semicolon:2"},
	{inText("x = .\n*(.text)"), "5 script-syntax script-needs-semicolon:3"},
	{inText("x = .\n*(.text .text.*)"), "4 script-syntax script-needs-semicolon:3"},
	{inText("x = .\nKEEP(*(.text))"), "4 script-syntax script-needs-semicolon:3"},
	{within(".text : { *(.text) };"), "2 script-syntax script-extra-semicolon"},
	{within(`ASSERT(1, "x");`), "2 script-syntax script-extra-semicolon"},
	{"MEMORY { rom : ORIGIN = 0, LENGTH = 1K; }", "1 script-syntax script-extra-semicolon"},
	{"// my script\nSECTIONS { }", "1 script-syntax script-line-comment:1"},
	{within("// code\n.text : { *(.text) }"), "3 script-syntax script-line-comment:2"},
	{within(". = 1M // start\n;"), "2 script-syntax script-line-comment:2"},
	{inText("*(.text) // code"), "3 script-syntax script-line-comment:3"},
	{"SECTIONS {\n.text : { *(.text) }\n", "2 script-syntax script-never-closed:1"},
	{within("/* code\n.text : { *(.text) }"), "2 script-syntax script-never-closed:2"},
	{within("/* a /* b */ c */"), "2 script-syntax script-comments-do-not-nest"},
	{within(".text : { *(.text)\n.data : { *(.data) }"), "3 script-syntax script-still-open:2"},
	{"SECTIONS {\n/* } */\nMEMORY { }", "3 script-syntax script-still-open:1"},
	{inText("KEEP(*(.text)"), "4 script-syntax script-still-open:3"},
	{inText("*(.text\n*(.data)"), "4 script-syntax script-still-open:3"},
	{within("}"), "3 script-syntax script-closes-nothing"},
	{inText("*(.text))"), "3 script-syntax script-closes-nothing"},
	{within(".text { *(.text) }"), "2 script-syntax script-needs-colon"},
	{within(".text : ALIGN(4) AT(0) { *(.text) }"), "2 script-syntax script-section-form"},
	{within(".text AT(0) : { *(.text) }"), "2 script-syntax script-section-form"},
	{within(".bss : (NOLOAD) { *(.bss) }"), "2 script-syntax script-section-form"},
	{within(".text : { *(.text) } AT(0)"), "2 script-syntax script-section-form"},
	{within(".text : { *(.text) } AT>rom >ram"), "2 script-syntax script-section-form"},
	{inText("*(.text), *(.data)"), "3 script-syntax script-pattern-form"},
	{inText("(.text)"), "3 script-syntax script-pattern-form"},
	{"MEMORY { rom ORIGIN = 0, LENGTH = 1K }", "1 script-syntax script-region-form"},
	{"sections\n{ }", "2 script-syntax script-keyword-case"},
	{"Entry(_start)", "1 script-syntax script-keyword-case"},
	{within(". = align(4);"), "2 script-syntax script-keyword-case"},
	{inText("keep(*(.text))"), "3 script-syntax script-keyword-case"},
	{"MEMORY { rom : origin = 0, length = 1K }", "1 script-syntax script-keyword-case"},
	{"GNU ld 2.40\nusing internal linker script:\n======\nSECTIONS { }\n======\n", "1 script-syntax script-has-banner"},
	{"SECTION { }", "1 script-syntax script-unknown-command"},
	{".text : { *(.text) }", "1 script-syntax script-outside-sections"},
	{within(". = 0x10UL;"), "2 script-syntax script-number-form"},
	{within(". = 1G;"), "2 script-syntax script-number-form"},
	{within(". = 0x1000；"), "3 script-syntax script-lookalike:2"},
	{within(".text ： { *(.text) }"), "2 script-syntax script-lookalike:2"},
	{"ENTRY（_start）", "1 script-syntax script-lookalike:1"},
	{"#include \"map.h\"\nSECTIONS { TEXT_SECTION(4) }", "2 script-syntax script-section-form script-for-preprocessor:1"},

	// These parse.
	{"OUTPUT_FORMAT(“elf64-x86-64”)", "1 invalid-character script-lookalike:1"},
	{"ENTRY('_start')", "1 invalid-character script-lookalike:1"},
	{within("代码段\n.text : { *(.text) }"), "2 invalid-character"},
	{"#ifdef BIG\nx = 1;\n#else\nx = 2;\n#endif", "1 directive-is-comment script-for-preprocessor:1"},
	{inText("*(.text, .data)"), "3 comma-in-pattern"},
	{inText("*.text"), "3 pattern-names-files"},
	{within("//.data : { *(.data) }"), "2 slashes-are-a-name"},
	{within("DISCARD : { *(.comment) }"), "2 discard-misspelt"},

	// Nothing is wrong with these.
	{"/* 注释；// “x” */ # include the code\n" + within("x =.; .text :ALIGN(4) { *(.text , .data); *.o }") + ";", ""},
	{`SEARCH_DIR(//usr/lib) ASSERT(1, "太大；");`, ""},
}

func summary(text string) string {
	parsed, problem := Parse(NewSource("x.ld", text), nil)
	var words []string
	for _, d := range append(parsed.Warnings, problem) {
		if d == nil {
			continue
		}
		words = append(words, fmt.Sprint(d.Places[0].Line), string(d.Code))
		for _, note := range d.Notes {
			words = append(words, strings.TrimSuffix(string(note.Code)+":"+note.Facts["line"], ":"))
		}
	}
	return strings.Join(words, " ")
}

func TestSlipsAreTold(t *testing.T) {
	for _, slip := range slips {
		if got := summary(slip[0]); got != slip[1] {
			t.Errorf("%q\n got %q\nwant %q", slip[0], got, slip[1])
		}
	}
}

func TestVerdictsAreThoseOfGNULd(t *testing.T) {
	dir := t.TempDir()
	run := func(input string, args ...string) ([]byte, error) {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
		return cmd.CombinedOutput()
	}
	if said, err := run(".globl _start\n_start: nop\n", "as", "-o", "a.o"); err != nil {
		t.Fatal(err, string(said))
	}
	for _, slip := range slips {
		if err := os.WriteFile(filepath.Join(dir, "x.ld"), []byte(slip[0]), 0o644); err != nil {
			t.Fatal(err)
		}
		_, problem := Parse(NewSource("x.ld", slip[0]), nil)
		if said, err := run("", "ld.bfd", "-T", "x.ld", "a.o"); (err == nil) != (problem == nil) {
			t.Errorf("%q: the parser says %v, and GNU ld %q", slip[0], problem, said)
		}
	}
}

func TestFileNamesMayBeInAnyLanguage(t *testing.T) {
	parsed, problem := Parse(NewSource("x.ld", "INPUT(启动.o 库/a@1.o)"), nil)
	if problem != nil || len(parsed.Warnings) > 0 || parsed.Commands[0].Name != "启动.o" || parsed.Commands[1].Name != "库/a@1.o" {
		t.Errorf("got %+v, %v", parsed, problem)
	}
}

func TestLimitsOfAnExpressionAreToldWithTheirLine(t *testing.T) {
	sum := "1" + strings.Repeat(" + 1", 100)
	for value, want := range map[string]string{
		sum:                             "",
		sum + " + 1":                    "2 expression-too-long",
		"(" + sum + ") + (" + sum + ")": "",
		strings.Repeat("(", 101):        "2 expression-too-deep",
	} {
		if got := summary(within("x = " + value + ";")); got != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
}

func TestTheNumbersThatANoteShowsAreNumbers(t *testing.T) {
	_, problem := Parse(NewSource("x.ld", "x = 1G;"), nil)
	for _, number := range []string{"4096", "0x1000", "1000h", "4K"} {
		note := problem.Notes[0]
		if said := summary("x = " + number + ";"); said != "" || !strings.Contains(note.English(), number) || !strings.Contains(note.Chinese(), number) {
			t.Errorf("%s gives %q, and the note is %q", number, said, note.English())
		}
	}
}

func TestProseIsNoScript(t *testing.T) {
	if parsed, problem := Parse(NewSource("notes", "这是笔记。\n"), nil); problem == nil || parsed.Understood {
		t.Errorf("got %+v, %v", parsed, problem)
	}
}

func TestErrorInAnIncludedFileNamesThatFile(t *testing.T) {
	include := func(name string, _ []string) (*Source, *diag.Diagnostic) { return NewSource(name, "\n\nx = 1"), nil }
	_, problem := Parse(NewSource("x.ld", within("INCLUDE part.ld")), include)
	if problem == nil || problem.Places[0].File != "part.ld" || problem.Notes[0].Facts["line"] != "3" {
		t.Errorf("got %+v", problem)
	}
}

// Every stretch of a script is a damaged script, which must get an answer and no panic.
func TestEveryTruncationIsAnswered(t *testing.T) {
	for _, slip := range slips {
		for end := range len(slip[0]) {
			if _, problem := Parse(NewSource("x.ld", slip[0][:end]), nil); problem != nil && len(problem.Places) == 0 {
				t.Errorf("%q: %v has no place", slip[0][:end], problem)
			}
		}
	}
}

func TestExpressionsBindAsInC(t *testing.T) {
	for text, want := range map[string]uint64{
		"1 + 2 * 3": 7, "(1 + 2) * 3": 9, "1 << 2 + 1": 8, "6 & 3 == 3": 0, "1 | 2 & 4": 1, "8 - 2 - 1": 5, "0 ? 1 : 0 ? 2 : 3": 3,
		"4K": 4096, "1m": 1 << 20, "010": 8, "0ffh": 255, "$10": 16, "101b": 5, "-7 / 2 + 4": 1, "MAX(2, ~0 & 5)": 5, "LOG2CEIL(5)": 3,
	} {
		parsed, problem := ParseAssignment("x = " + text)
		if problem != nil {
			t.Fatal(problem)
		}
		if got, ok := parsed.Commands[0].Statement.(*Assignment).Value.constant(); !ok || got != want {
			t.Errorf("%s is %d, want %d", text, got, want)
		}
	}
}
