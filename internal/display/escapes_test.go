package display

import (
	"strings"
	"testing"
)

func TestEscapesCanOnlyDraw(t *testing.T) {
	const colours = "\x1b[1;31m红\x1b[38;2;1;2;3m色\x1b[m\t\x1b[2A\x1b7\n"
	for output, want := range map[string][2]string{
		colours:                                 {colours, "红色\t\n"},
		"10%\r100%\r\nab\bc":                    {"10%\r100%\r\nab\bc", "100%\nac"},
		"working\r\x1b[Kok\a":                   {"working\r\x1b[Kok", "ok"},
		"a\x1b]0;title\ab\x1b]52;c;eA==\x1b\\c": {"abc", "abc"},
		"\x1b]8;;http://x\x1b\\link\x1b]8;;\a":  {"link", "link"},
		"a\x1b[6n\x1b[c\x1b[21t\x1bP$qm\x1b\\b": {"ab", "ab"},
		"a\x1b[?1000h\x1b[>4;2m\x1b(0\x1bcb":    {"ab", "ab"},
		"a\x1b[99999999L\x1b[9999b":             {"a", "a"},
		"\x1b]0;never ended\nnext":              {"\nnext", "\nnext"},
		"\u009b6n\x00\xff\x1b\x1b[é":            {`\u{9b}6n\x00\xffé`, "\u009b6n\x00\xffé"},
	} {
		if got := Unescaped(output); got != want[1] {
			t.Errorf("%q is %q as plain text, want %q", output, got, want[1])
		}
		// It makes no difference where the output is cut in two.
		for cut := range len(output) + 1 {
			first, unfinished := Drawable(output[:cut])
			second, unfinished := Drawable(unfinished + output[cut:])
			if first+second != want[0] || unfinished != "" {
				t.Errorf("%q cut at %d draws %q and holds back %q, want %q", output, cut, first+second, unfinished, want[0])
			}
		}
	}
	if got, _ := Drawable("\x1b]" + strings.Repeat("x", 5000) + "end"); !strings.HasSuffix(got, "end") {
		t.Error("a sequence with no end swallows the output")
	}
}
