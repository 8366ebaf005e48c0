package problem

import (
	"strings"
	"testing"

	"glasslink/internal/shellword"
)

func TestRetype(t *testing.T) {
	for _, c := range []struct{ name, typed, args, fix, want string }{
		{"ld stays ld", "ld -lv a.o", "-lv a.o", "a.o -lv", "ld a.o -lv"},
		{"unknown command", "", "-lv a.o", "a.o -lv", "ld a.o -lv"},
		{"order", "gcc -o p -L. -lv a.o", "-o p crt0.o -L. -lv a.o -lc", "-o p crt0.o -L. a.o -lv -lc", "gcc -o p -L. a.o -lv"},
		{"missing library", "gcc a.o", "crt0.o a.o -lc", "crt0.o a.o -lm -lc", "gcc a.o -lm"},
		{"linker's option", "gcc a.o x.a", "crt0.o a.o x.a -lc", "crt0.o a.o --start-group x.a --end-group -lc", "gcc a.o -Wl,--start-group x.a -Wl,--end-group"},
		{"driver's part changed", "gcc a.o", "-pie crt0.o a.o", "crt0.o a.o", "ld crt0.o a.o"},
		{"compiled input", "gcc -lv a.c", "crt0.o -lv /tmp/a.o", "crt0.o /tmp/a.o -lv", "ld crt0.o /tmp/a.o -lv"},
	} {
		if got := shellword.Line(Retype(strings.Fields(c.typed), strings.Fields(c.args), strings.Fields(c.fix))); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
