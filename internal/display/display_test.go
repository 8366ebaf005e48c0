package display

import "testing"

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
