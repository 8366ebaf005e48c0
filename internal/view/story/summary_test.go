package story_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/width"

	"glasslink/internal/lang"
	"glasslink/linker"
)

var tableRow = regexp.MustCompile(`(?m)^ +([\d,]+)  `)

// rowsOf gives the numbers that open the rows of a table, and their sum.
func rowsOf(text string) (rows []int, sum int) {
	for _, match := range tableRow.FindAllStringSubmatch(text, -1) {
		n, _ := strconv.Atoi(strings.ReplaceAll(match[1], ",", ""))
		rows, sum = append(rows, n), sum+n
	}
	return rows, sum
}

// chapterOf is the chapter of --explain's text whose title ends so.
func chapterOf(text, title string) string {
	_, rest, _ := strings.Cut(text, title+" ==\n")
	chapter, _, _ := strings.Cut(rest, "\n== ")
	return chapter
}

func checkSummary(t *testing.T, l link, in lang.Lang) {
	t.Helper()
	text := l.text(in)
	summary, _, _ := strings.Cut(text, "\n\n== 1. ")
	lines := strings.Split(summary, "\n")
	isTooWide := func(line string) bool {
		columns := 0
		for _, r := range line {
			columns++
			if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
				columns++
			}
		}
		return columns > 100
	}
	if len(lines) > 24 || slices.ContainsFunc(lines, isTooWide) || garbled.MatchString(text) {
		t.Errorf("%s: the summary does not fit a screen, or the text is garbled:\n%s", l.name, summary)
	}
	rows, sum := rowsOf(summary)
	if sum != len(l.result.Output) {
		t.Errorf("%s: the table adds up to %d of %d bytes:\n%s", l.name, sum, len(l.result.Output), summary)
	}
	rest, folded := rowsOf(chapterOf(text, lang.M("Provenance", "字节来源").In(in)))
	if folded > 0 {
		if folded != rows[len(rows)-1] {
			t.Errorf("%s: the last chapter adds up to %d, which is not the last row of:\n%s", l.name, folded, summary)
		}
		rows = append(rows[:len(rows)-1], rest...)
	}
	if !slices.IsSortedFunc(rows, func(a, b int) int { return b - a }) {
		t.Errorf("%s: the rows are not in order: %v", l.name, rows)
	}
}

func TestEverySummaryFitsAScreenAndAddsUp(t *testing.T) {
	for i, l := range links(t) {
		// Explaining a link renames the files in its record, which other tests share.
		result, copied := *l.result, *l.result.Record
		result.Record, copied.Files = &copied, slices.Clone(copied.Files)
		checkSummary(t, link{name: l.name, result: &result}, lang.Lang(i%2))
	}
}

// crowdedLink has something for each part of the summary, from many files with long names.
func crowdedLink(t *testing.T, flags string) link {
	original, err := wastefulFiles()
	if err != nil {
		t.Fatal(err)
	}
	files, long := maps.Clone(original), strings.Repeat("很长", 40)
	args := strings.Fields("-e main -u _Z1bv --gc-sections --print-gc-sections -T drop.ld main.o util.o idle.o a.o b.o lib.so -o " + long + " " + flags)
	for i := range 30 {
		name := fmt.Sprintf("%s%s%d.o", []string{"", "/usr/lib/"}[i%2], long, i)
		files[name] = files["many.o"]
		args = append(args, name)
	}
	return link{name: "crowded " + flags, result: linker.Link(linker.Request{Args: args, Files: files, Record: true})}
}

func TestACrowdedSummaryStillFits(t *testing.T) {
	for _, in := range []lang.Lang{lang.English, lang.Chinese} {
		checkSummary(t, crowdedLink(t, "-z one -z two -z three"), in)
		checkSummary(t, crowdedLink(t, "-z one -u late late.o main.o util.o idle.o"), in)
	}
	says(t, crowdedLink(t, "").text(lang.English), "The link succeeded", "It took 35 object files and 1 shared library.",
		"note: the inline function `twice(int)' is defined in two places, a.cc:2 and b.cc:3 Below:")
	says(t, wastefulLink(t, "-e used util.o -z one -z two -z three").text(lang.English), "warning: -z one ignored 2 more, which the linker printed")
	says(t, crowdedLink(t, "-z one -u late late.o").text(lang.English), "The link failed.", "It took 36 object files",
		"error: undefined reference to `needed' --> late.c:2")
}

func TestWhatIsSaidToBeCollectedIsWhatTheLinkerPrints(t *testing.T) {
	l := crowdedLink(t, "")
	s, sections, size := l.story(), 0, 0
	for _, d := range l.result.Diagnostics {
		if d.Code == "removed-section" {
			f, err := elf.NewFile(bytes.NewReader(s.File(s.FileNamed(d.Facts["file"])).Data))
			if err != nil {
				t.Fatal(err)
			}
			sections, size = sections+1, size+int(f.Section(d.Facts["section"]).Size)
		}
	}
	text := l.text(lang.English)
	says(t, strings.ReplaceAll(text, ",", ""), fmt.Sprintf("--gc-sections collected %d sections (%d bytes).", sections, size))
	table, _, _ := strings.Cut(chapterOf(text, "Dropped"), "The script dropped")
	if rows, sum := rowsOf(table); sum != size || len(rows) > 51 || sections < 3000 {
		t.Errorf("%d sections of %d bytes are told in %d rows that add up to %d:\n%s", sections, size, len(rows), sum, table)
	}
}

func TestCompressedDebuggingInformationCountsAsItIsInTheFile(t *testing.T) {
	l := wastefulLink(t, "--compress-debug-sections=zlib "+collecting)
	f, err := elf.NewFile(bytes.NewReader(l.result.Output))
	if err != nil {
		t.Fatal(err)
	}
	packed := uint64(0)
	for _, section := range f.Sections {
		if section.Flags&elf.SHF_COMPRESSED != 0 {
			packed += section.FileSize
		}
	}
	checkSummary(t, l, lang.English)
	row := fmt.Sprintf(` %d +[\d.]+%%  compressed debugging information`, packed)
	if text := l.text(lang.English); !regexp.MustCompile(row).MatchString(strings.ReplaceAll(text, ",", "")) {
		t.Errorf("no row has the %d compressed bytes:\n%s", packed, text)
	}
}
