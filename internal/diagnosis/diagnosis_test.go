package diagnosis

import (
	"slices"
	"strings"
	"testing"

	"glasslink/internal/lang"
	"glasslink/linker/diag"
)

func undefined(name string, places ...diag.Place) diag.Diagnostic {
	return diag.Diagnostic{
		Severity: diag.Error, Places: places,
		Message: diag.Message{Code: "undefined-reference", Facts: diag.Facts{"display": name}},
	}
}

func TestTextGivesHeadlinePlaceAndFix(t *testing.T) {
	d := undefined("sum", diag.Place{File: "main.o", Section: ".text", Offset: 9, Function: "main", Source: "main.c", Line: 4})
	d.Fix = []string{"main.o", "my lib.a"}
	got := Text(lang.English, []string{"my lib.a", "main.o"}, []diag.Diagnostic{d})
	want := "ld: error: undefined reference to `sum' [undefined-reference]\n" +
		"  --> main.c:4: main.o:(.text+0x9), in function `main'\n" +
		"  This links: ld main.o 'my lib.a'\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestNamesCannotReachTheTerminalAsEscapes(t *testing.T) {
	const name = "a\x1b[2J\n\u009b\u202e\xff"
	d := undefined(name, diag.Place{File: name, Function: name})
	d.Fix = []string{name}
	for _, l := range []lang.Lang{lang.English, lang.Chinese} {
		got := Text(l, nil, []diag.Diagnostic{d})
		if n := strings.Count(got, `a\x1b[2J\x0a\u{9b}\u{202e}\xff`); n != 4 || strings.Count(got, "\n") != 3 {
			t.Errorf("%d of 4 names are escaped in %q", n, got)
		}
	}
}

func TestADriversLongLineIsCutToWhatChanged(t *testing.T) {
	driver := slices.Repeat([]string{"-L/usr/lib/x86_64-linux-gnu"}, 8)
	args := slices.Concat(driver, []string{"crt1.o", "-lv", "main.o", "-lc"}, driver)
	fix := slices.Concat(driver, []string{"crt1.o", "main.o", "-lv", "-lc"}, driver)
	if got, want := briefFix(args, fix), "ld … crt1.o main.o -lv -lc …"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
