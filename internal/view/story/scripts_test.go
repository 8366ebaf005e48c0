package story_test

import (
	"encoding/json"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/course"
	"glasslink/internal/view/explain"
	"glasslink/internal/view/overview"
	"glasslink/internal/view/scriptview"
	"glasslink/internal/view/story"
	"glasslink/linker"
	"glasslink/linker/record"
)

// These lines link the textbook's main.o and sum.o with the scripts of testdata/scripts.
const (
	board     = "-T board.ld -o prog main.o sum.o"
	flat      = "-T board.ld --oformat binary -o prog main.o sum.o"
	tooSmall  = "--defsym small=1 -T small.ld -o prog main.o sum.o"
	collected = "-T board.ld --gc-sections -e sum -o prog main.o sum.o"
	overlay   = "-T overlay.ld -o prog main.o sum.o"
	headers   = "-T headers.ld -o prog main.o sum.o"
	ordinary  = "-e main -o prog main.o sum.o"
	partial   = "-r -o prog main.o sum.o"
	embedding = "-e main -o prog main.o sum.o -b binary checks.ld"
)

var scriptedLines = []string{board, flat, tooSmall, collected, overlay, headers, ordinary, partial, embedding}

// scripted makes one of those links. More holds pairs of a further file's name and text.
func scripted(t testing.TB, line string, more ...string) link {
	t.Helper()
	example, _ := examples.Find("relocation-x86-64")
	files := folder{"main.o": example.Files["main.o"], "sum.o": example.Files["sum.o"]}
	paths, _ := filepath.Glob("testdata/scripts/*.ld")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(path)] = data
	}
	files["small.ld"] = []byte(strings.Replace(string(files["board.ld"]), "LENGTH = 256", "LENGTH = 0x68", 1))
	for pair := range slices.Chunk(more, 2) {
		files[pair[0]] = []byte(pair[1])
	}
	l := link{name: line, result: linker.Link(linker.Request{Args: strings.Fields(line), Files: files, Record: true})}
	if l.result.Record == nil || l.result.Record.Script == nil {
		t.Fatalf("%s did not run its script: %v", line, l.result.Diagnostics)
	}
	view.Distinguish(l.result.Record)
	files["prog"] = l.result.Output
	for name, data := range files {
		l.files = append(l.files, view.File{Name: name, Data: data})
	}
	return l
}

var (
	inline = regexp.MustCompile(`</?(code|button|mark|strong)\b[^>]*>`)
	tags   = regexp.MustCompile(`<[^>]*>`)
)

func wordsOf(drawn string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(inline.ReplaceAllString(drawn, ""), " "))), " ")
}

// follow draws the view that a lesson's pointer leads to.
func follow(t *testing.T, c *view.Context, address string) string {
	t.Helper()
	target := course.Aim(c, address)
	if target.Missing != "" {
		t.Fatalf("%s: there is no %s", address, target.Missing)
	}
	c.Selection, c.State = target.Selection, target.State
	all := append(slices.Clone(views), overview.View)
	return draw(all[slices.IndexFunc(all, func(v view.View) bool { return v.ID == target.View })], c)
}

// A text that starts with ! must not be shown.
func TestWhatTheViewsSayOfScripts(t *testing.T) {
	for _, c := range [][]string{
		{board, "script", "has run to its end", "0x400 bytes used", "Load address (LMA)", "orphan"},
		{board, "script?output=.text", "the region rom, 0x8000", "rom is the first whose attributes suit it", "0x0 of 0x100 bytes used"},
		{board, "script?line=9", "before 0x8018 → after 0x802f", "main.o .text, by line 8 of board.ld", "0x2f of 0x100 bytes used"},
		{board, "script?file=sum.o&section=.text", "line 9 of board.ld"},
		{board, "script?text=FILL", "filled with f4"},
		{board, "script?line=11", "0x8000 + 0x60 = 0x8060", "The 0x31 bytes that it skips"},
		{board, "script?text=LONG", "0x20008 - 0x20000 → 0x8", "settled only further down: data_end = 0x20008, data_start = 0x20000", "08 00 00 00 at 0x8060"},
		{board, "script?symbol=low", "0x64 & 0xff → 0x8064", "worked on that offset"},
		{board, "script?output=.eh_frame", "not in the script", "It goes after .text", "chosen by likeness"},
		{board, "script?line=15", "does not move .data"},
		{board, "script?close=.data", "next free address of the region rom, 0x80ac", "the code expects them at 0x20000", "0xb4 of 0x100 bytes used"},
		{board, "script?close=.stack", "has no contents of its own", "0x108 of 0x400 bytes used"},
		{board, "script?text=txet", "takes no input section"},
		{board, "script?source=checks.ld&line=1", "PROVIDE does nothing here", "!rom (rx)"},
		{board, "script?text=ASSERT", "The condition holds", "line 2 of checks.ld"},
		{board, "script?file=sum.o&section=.comment", "dropped from the output"},
		{board, "layout?file=sum.o&section=.comment", "Dropped by /DISCARD/, at line 24 of board.ld"},
		{board, "layout?symbol=array", "Its load address is 0x80ac", "made by the script", "!ELF header"},
		{board, "layout?symbol=data_end", "data_end has the value 0x20008, from line 19 of board.ld"},
		{board, "file?file=prog&tab=segments", "Load address", "0x20000 0x80ac"},
		{board, "resolve?symbol=data_end", "defined by an assignment: line 19 of board.ld"},
		{board, "resolve?list=steps", "!such as _end", "!a text file that names other inputs"},
		{board, "overview", "data_start 0 line 17 of board.ld"},
		{board, "provenance?file=prog&section=.text&byte=0x40", "Byte f4", "the gap that the script left in .text with . = 0x60"},
		{flat, "provenance?file=prog&byte=0x60", "The script put this in .text with LONG(data_end - data_start), at line 12", "It is loaded at 0x8060", "!See it in the file"},
		{flat, "provenance?file=prog&byte=0", "It is loaded at 0x8000, which is main", "!ELF header"},
		{flat, "provenance?symbol=array", "but the code expects it at 0x20000, which is array"},
		{flat, "provenance", "the script's data and gaps 53", "!headers"},
		{flat, "script?symbol=data_start", "line 17 of board.ld"},
		{flat, "layout", "The output is a flat binary", "!The program starts at", "!not loaded"},
		{tooSmall, "script", ".eh_frame ends", "rom is now over its length by 0x44 bytes"},
		{tooSmall, "script?output=.text", "error: ", "will not fit in region"},
		{tooSmall, "script?close=.data", "0xb4 of 0x68 bytes used: 0x4c too many", "not within rom"},
		{tooSmall, "script?symbol=small", "small=1 --defsym"},
		{collected, "script?line=8", "--gc-sections dropped them main.o .text"},
		{overlay, "script?output=.two", "stored after the section before, at 0x100018", "first section of its OVERLAY", "!ADDR(", "!the script gives it"},
		{overlay, "script?close=.two", "takes turns with .one", "!overlaps", "goes on from 0x200018"},
		{overlay, "layout?symbol=array", "its bytes are not kept", "!Copied whole"},
		{headers, "layout?file=sum.o&section=.text", "for the script's SUBALIGN", "in no segment"},
		{headers, "layout?file=prog&section=.data", "It lies in no LOAD segment"},
		{headers, "script?output=.text", "0x100001 rounded up to a multiple of 64"},
		{ordinary, "script?text=SIZEOF_HEADERS", "0x400000 + 0x", "lines with no effect", "!.debug_info"},
		{ordinary, "script?show=all", ".debug_info", "!lines with no effect"},
		{ordinary, "resolve?list=steps", "such as _end"},
		{embedding, "resolve?list=steps", "checks.ld is not read as an object", "70 bytes"},
		{embedding, "file?symbol=_binary_checks_ld_end", "checks.ld is not read as an object", "_binary_checks_ld_size"},
	} {
		said := wordsOf(follow(t, scripted(t, c[0]).context(), c[1]))
		for _, text := range c[2:] {
			if text, isDenied := strings.CutPrefix(text, "!"); strings.Contains(said, text) == isDenied {
				t.Errorf("ld %s, at %s: %q is shown: %t\n%.1500s", c[0], c[1], text, isDenied, said)
			}
		}
	}
}

func TestWhatTheViewsSayOfOddScripts(t *testing.T) {
	const (
		regions = "MEMORY { rom : o = 0x1000, l = 4K  ram : o = 0x20000, l = 4K } "
		parts   = "SECTIONS {\nOVERLAY 0x1000 : {\n.one { main.o(.text) }\n.two { sum.o(.text) } /* } */\n}\n"
		middle  = "SECTIONS { .text : { *(.text) } .bss : { . += 16; } .data : { *(.data) } .last : { . += 4; } /DISCARD/ : { *(*) } }"
	)
	for _, c := range [][]string{
		{"", "SECTIONS { .text : { *(.text) . = 2; } }", "script", "back to 0x2", "!no effect"},
		{"", regions + "SECTIONS { .data : AT(0x9000) { *(.data) } >ram .text : { *(.text) } >rom .frames : { *(.eh_frame) } >ram }",
			"script?output=.frames", "two addresses as .data", "in the region ram that has no AT>"},
		{"", "SECTIONS { . = 0x1000; .text : { *(.text) } }", "script?output=.data", "It goes after .eh_frame", ".text was the section most like it. Other orphans lie between"},
		{"", "SECTIONS { .rodata : { BYTE(1) } .text : { *(.text) } }", "script?output=.eh_frame", "It goes after .rodata", "follow the section named .rodata", "!likeness"},
		{"--oformat binary", middle, "script?close=.bss", "holds zeros in its place"},
		{"--oformat binary", middle, "script?close=.last", "no contents of its own", "!zeros"},
		{"", "SECTIONS { .mine : { BYTE(1) } } INSERT AFTER .text;", "script", "INSERT AFTER .text", "Without INSERT", "!-T gives another", "!SIZEOF_HEADERS"},
		{"", parts + "}", "script", "/* } */ 0x1018 5 } + .eh_frame"},
		{"", parts + "/DISCARD/ : { *(*) } }", "script?close=.two", "Step 6 of 10"},
		{"", parts + "x = __load_start_two; }", "script?symbol=__load_start_two", "OVERLAY offers the symbol"},
	} {
		said := wordsOf(follow(t, scripted(t, c[0]+" -T odd.ld -e main -o prog main.o sum.o", "odd.ld", c[1]).context(), c[2]))
		for _, text := range c[3:] {
			if text, isDenied := strings.CutPrefix(text, "!"); strings.Contains(said, text) == isDenied {
				t.Errorf("%s, at %s: %q is shown: %t\n%.1500s", c[1], c[2], text, isDenied, said)
			}
		}
	}
}

var nextButton = regexp.MustCompile(`data-click="([^"]*)">(Next|下一步)<`)

func TestAnOrphanIsNotSaidToBePlacedByASectionAfterIt(t *testing.T) {
	object := filepath.Join(t.TempDir(), "g.o")
	assemble := exec.Command("as", "-o", object)
	assemble.Stdin = strings.NewReader(".globl main; main: ret; .section .note.GNU-stack; .section .debug_info; .byte 0; .section .comment; .byte 0\n") // in the order that nasm -g gives
	if said, err := assemble.CombinedOutput(); err != nil {
		t.Fatal(err, string(said))
	}
	data, err := os.ReadFile(object)
	if err != nil {
		t.Fatal(err)
	}
	l := scripted(t, "-T odd.ld -e main -o prog g.o", "g.o", string(data), "odd.ld", "SECTIONS { .text : { *(.text) } }")
	said := wordsOf(follow(t, l.context(), "script?output=.comment"))
	if !strings.Contains(said, "It goes after") || regexp.MustCompile(`(goes after|likeness:) \.debug`).MatchString(said) {
		t.Errorf("%.1500s", said)
	}
}

func TestNextStopsAtEveryStatementAndMarksIt(t *testing.T) {
	for i, line := range []string{board, tooSmall, overlay, partial, ordinary} {
		c := scripted(t, line).context()
		c.Lang, c.State = lang.Lang(i%2), view.State{}.With("show", "all", "step", "0")
		s, steps := story.Of(c), 0
		for ; steps <= len(s.Script.Statements); steps++ {
			drawn := draw(scriptview.View, c)
			next := nextButton.FindStringSubmatch(drawn)
			if next == nil {
				break
			}
			if garbled.MatchString(drawn) || strings.Count(drawn, "<mark") == 0 || len(s.Tell(record.StatementID(steps)).Sentences) == 0 {
				t.Errorf("ld %s: statement %d, %s, is garbled, unmarked or untold", line, steps, s.Words(record.StatementID(steps)))
			}
			c.State, _ = view.SetVerb.Read(view.ParseAction(html.UnescapeString(next[1]))).Apply(c.State, c.Lasting)
		}
		if steps != len(s.Script.Statements) {
			t.Errorf("ld %s: %d steps for %d statements", line, steps, len(s.Script.Statements))
		}
	}
}

func TestEverySectionAndItsBytesLeadToAStatement(t *testing.T) {
	for _, line := range []string{board, flat, overlay, ordinary} {
		s := scripted(t, line).story()
		for offset := uint64(0); offset < s.Size; offset = s.Origin(offset).End {
			s.Selection = view.Selection{Kind: "byte", File: "prog", Index: int(offset)}
			origin, id := s.Origin(offset), s.Focus().Statement
			if origin.Output == record.None || origin.Source == record.FromFilePadding || !story.IsLoaded(s.Outputs[origin.Output].Flags) {
				continue
			}
			address := s.Outputs[origin.Output].Address + offset - s.Outputs[origin.Output].Offset
			if id == record.None || address < s.Statement(id).Before || address >= s.Statement(id).After {
				t.Errorf("ld %s: the byte at %#x leads to statement %d", line, address, id)
			}
		}
	}
}

func TestTheStatementStaysUntilSomethingWithALineIsSelected(t *testing.T) {
	c := scripted(t, board).context()
	follow(t, c, "script?line=11")
	s := story.Of(c)
	sum := s.FileNamed("sum.o")
	for _, step := range []struct {
		chosen view.Selection
		want   string
	}{{s.SelectFile(sum), "line 11 of"}, {s.SelectSection(s.File(sum).Sections[1]), "line 9 of"}, {s.SelectFile(sum), "line 9 of"}} {
		c.Selection = step.chosen
		if said := wordsOf(draw(scriptview.View, c)); !strings.Contains(said, step.want) {
			t.Errorf("with %+v, it does not say %q", step.chosen, step.want)
		}
	}
}

func TestAHugeScriptIsDrawnAWindowAtATime(t *testing.T) {
	for _, separator := range []string{"\r\n", " /* 注释 */ "} {
		var script strings.Builder
		for i := range 3000 {
			fmt.Fprintf(&script, ".s%d : { BYTE(%d) }%s", i, i%200, separator)
		}
		l := scripted(t, "-T huge.ld -e sum -o prog sum.o", "huge.ld", "SECTIONS { .text : { *(.text) } "+script.String()+"/DISCARD/ : { *(*) } }")
		pattern := &l.result.Record.Script.Statements[1]
		pattern.Took = slices.Repeat(pattern.Took, 1_000_000)
		for address, want := range map[string]string{"script": "has run to its end", "script?output=.s2900": ".s2900 starts", "script?close=.s2900": "at lower addresses: 2894 more",
			"script?step=1": "1–8 of 1000000"} {
			drawn := follow(t, l.context(), address)
			if len(drawn) > 400_000 || !strings.Contains(wordsOf(drawn), want) || strings.Contains(drawn, `\x`) {
				t.Errorf("%s takes %d bytes, and should say %q", address, len(drawn), want)
			}
		}
	}
}

func TestExplainTellsTheScript(t *testing.T) {
	told := func(line, path string) string {
		result := scripted(t, line).result
		result.ExplainPath = path
		return string(explain.Render(lang.English, result))
	}
	for _, c := range [][]string{
		{board, "", ". = 0x60;    [line 11 of board.ld]", "0x8000 + 0x60 = 0x8060", "main.o:.text, by line 8 of board.ld", "[added by the linker]",
			"Region rom at 0x8000: 0xb4 of 0x100 bytes used", ".data, 0x8 bytes, load address 0x80ac"},
		{tooSmall, "", "0x4c too many"},
		{flat, "", "The output is a flat binary", "0x8018      sum", "!The program starts"},
		{flat + " -e sum", "", "It links, but check this", "| "},
		{headers, "", "In no segment:\n  0x100"},
		{ordinary, "", "The default script placed the sections", "!Location counter"},
		{flat, "story.html", "0x8000 + 0x60 = 0x8060", "Load address (LMA)", "!<button"},
	} {
		said := told(c[0], c[1])
		for _, text := range c[2:] {
			if text, isDenied := strings.CutPrefix(text, "!"); strings.Contains(said, text) == isDenied && strings.Contains(wordsOf(said), text) == isDenied {
				t.Errorf("ld %s: %q is told: %t\n%.6000s", c[0], text, isDenied, said)
			}
		}
	}
	var got struct {
		Flat   bool
		Script struct {
			Statements []struct {
				Kind, Before, After string
				Line                int
				Took, Missed        []int
			}
		}
		Sections []struct{ Statement int }
	}
	if err := json.Unmarshal([]byte(told(flat, "story.json")), &got); err != nil {
		t.Fatal(err)
	}
	if s := got.Script.Statements[2]; !got.Flat || s.Kind != "take-sections" || s.Line != 9 || s.Before != "0x8018" || s.After != "0x802f" ||
		got.Sections[s.Took[0]].Statement != 2 || got.Sections[s.Missed[0]].Statement != 1 {
		t.Errorf("%+v", s)
	}
}
