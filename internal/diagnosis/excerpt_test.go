package diagnosis

import (
	"strings"
	"testing"

	"glasslink/internal/lang"
	"glasslink/linker/diag"
)

func TestAPlaceInAScriptIsQuoted(t *testing.T) {
	long := strings.Repeat("a = 1; ", 1000)
	for _, c := range []struct{ before, rest, want string }{
		{"\t.text :\t", "ALIGN(4) {", "--> link.ld:12:10\n    12 | .text : ALIGN(4) {\n       |         ^^^^^"},
		{"/* 代码 */ ", "；", "--> link.ld:12:10\n    12 | /* 代码 */ ；\n       |            ^^"},
		{". = 1", "", "--> link.ld:12:6\n    12 | . = 1\n       |      ^"},
		{"\x1b[2J\xff ", "x", "--> link.ld:12:7\n    12 | \\x1b[2J\\xff x\n       |             ^"},
		{"  ", "", "--> link.ld:12:3"},
		{long, "b " + long, "--> link.ld:12:7001\n    12 | …" + long[len(long)-60:] + "b " + long[:39] + "…\n       | " + strings.Repeat(" ", 61) + "^"},
	} {
		p := diag.Place{File: "link.ld", Source: "link.ld", Line: 12, Column: len(c.before) + 1, Text: c.before + c.rest}
		if got := strings.Join(QuotedPlaces(lang.English, undefined("x", p)), "\n"); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}
