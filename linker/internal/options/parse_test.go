package options

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
)

func parse(line string, files map[string]string) (*Options, []string) {
	var log report.Log
	o := Parse(strings.Fields(line), func(path string) ([]byte, error) {
		if text, ok := files[path]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}, &log)
	var codes []string
	for _, d := range log.Diagnostics {
		codes = append(codes, string(d.Code))
	}
	return o, codes
}

var ignorePositions = []cmp.Option{
	cmpopts.IgnoreFields(Options{}, "Args"), cmpopts.IgnoreFields(Item{}, "Arg"), cmpopts.IgnoreFields(Required{}, "Arg"),
}

func TestSpellingsOfOneFlagAgree(t *testing.T) {
	nothing, _ := parse("", nil)
	for _, spellings := range [][]string{
		{"-o x", "-ox", "--output x", "--output=x"},
		{"-e f", "-ef", "--entry=f", "-entry f", "--entr f"},
		{"-l m", "-lm", "--library=m"},
		{"-u f", "--undefined f"},
		{"-Ttext 4004d0", "-Ttext=0x4004D0"},
		{"--section-start .text=4004d0", "--section-start=.text=0x4004D0"},
		{"-z now", "-znow"},
		{"-( a.a -)", "--start-group a.a --end-group"},
		{"-static a.o", "-Bstatic a.o", "-dn a.o"},
		{"-soname x", "-h x", "--soname=x"},
	} {
		first, _ := parse(spellings[0], nil)
		if cmp.Equal(first, nothing, ignorePositions...) {
			t.Errorf("%s changes nothing", spellings[0])
		}
		for _, line := range spellings {
			got, codes := parse(line, nil)
			if diff := cmp.Diff(first, got, ignorePositions...); diff != "" || codes != nil {
				t.Errorf("%s is not %s: %v\n%s", line, spellings[0], codes, diff)
			}
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		"--frobnicate": "unknown-option", "-o": "missing-value", "-Ttext=main": "bad-address", "-m armelf": "unknown-emulation",
		"--end-group": "unmatched-option", "-T x.ld": "script-not-found", "-c x.mri": "unsupported-option", "-r -shared": "conflicting-options",
		"-z max-page-size=3": "bad-value", "--no-": "unknown-option",
	} {
		if _, codes := parse(line, nil); len(codes) != 1 || codes[0] != want {
			t.Errorf("%s gives %v, want %s", line, codes, want)
		}
	}
}

func TestAResponseFileAsPeopleSaveIt(t *testing.T) {
	want := []string{"-o", "my prog", "主.o"}
	for name, text := range map[string]string{
		"plain":          "-o 'my prog'\n主.o\n",
		"no final break": `-o "my prog" 主.o`,
		"escaped space":  `-o my\ prog 主.o`,
		"CRLF":           "-o\r\n'my prog'\r\n主.o\r\n\r\n",
		"BOM":            "\ufeff-o 'my prog' 主.o\n",
	} {
		got, codes := parse("@args", map[string]string{"args": text})
		if diff := cmp.Diff(want, got.Args); diff != "" || codes != nil {
			t.Errorf("%s: %v\n%s", name, codes, diff)
		}
	}
}

func TestGNULdGetsNoneOfOurOwnFlags(t *testing.T) {
	files := map[string]string{"ours": "b.o --time --lang zh", "theirs": "b.o -s"}
	read := func(path string) ([]byte, error) { return []byte(files[path]), nil }
	for line, want := range map[string]string{
		"a.o --time -time --tim -s":               "a.o -s",
		"--explain a.o -explain=x.json --expl":    "a.o",
		"--lang zh a.o --lang=en":                 "a.o",
		"-o --time -e --explain a.o --frobnicate": "-o --time -e --explain a.o --frobnicate",
		"a.o @ours c.o":                           "a.o b.o c.o",
		"a.o @theirs":                             "a.o @theirs",
	} {
		if got := strings.Join(WithoutOwnFlags(strings.Fields(line), read), " "); got != want {
			t.Errorf("%s becomes %s, want %s", line, got, want)
		}
	}
}

func TestEveryChoiceThatCompletionOffersIsAccepted(t *testing.T) {
	tried := 0
	for _, s := range Spellings() {
		for _, value := range s.Choices {
			if strings.HasSuffix(value, "=") {
				value += map[bool]string{true: "4096", false: "none"}[strings.HasSuffix(value, "size=")]
			}
			line := s.Name + map[bool]string{true: " ", false: "="}[s.NeedsValue] + value
			if o, codes := parse(line, nil); len(codes) > 0 || slices.ContainsFunc(o.Items, func(i Item) bool { return i.Name == value && i.Kind == script.File }) {
				t.Errorf("%s is not read as one flag: %v", line, codes)
			}
			tried++
		}
	}
	if tried == 0 {
		t.Error("no flag has choices")
	}
}
